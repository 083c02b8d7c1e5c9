"""Joins two roofs by a plank and a one-way jump, and looks for the best medical pack."""

import byway

roofs = [([(x, 0, 0), (x, 0, 10), (x + 10, 0, 10), (x + 10, 0, 0)], [[0, 1, 2, 3]]) for x in (0, 13)]
mesh = byway.Mesh(roofs)
plank, jump = mesh.add_link((10, 0, 9), (13, 0, 9)), mesh.add_link((10, 0, 1), (13, 0, 1), one_way=True)
for position, health in ((3, 0, 3), 10), ((20, 0, 2), 50), ((22, 0, 9), 20):
    mesh.add_vertex(position, tag=1, data=health)
mesh.commit()

there, back = mesh.find_path((2, 0, 2), (20, 0, 2)), mesh.find_path((20, 0, 2), (2, 0, 2))
print("There:", there, "\nBack:", back)
assert (mesh.link(there.links["id"][0]), mesh.link(back.links["id"][0])) == (jump, plank)


def prefer_more_health(candidate: byway.Candidate) -> byway.Verdict:
    least = candidate.best.data if candidate.best else 0
    return byway.Verdict.TAKE if candidate.vertex.tag == 1 and candidate.vertex.data > least else byway.Verdict.IGNORE


best = mesh.find_best_vertex((2, 0, 2), prefer_more_health, max_cost=30)
print("The best pack gives", mesh.vertex(best.vertex).data, "and is", best.length, "away")
