#include "detour_mesh.h"

#include "harness.h"

#include <DetourNavMeshBuilder.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace bench {
namespace {

constexpr size_t most_corners = DT_VERTS_PER_POLYGON;
constexpr unsigned short nothing = 0xFFFF;

using Ring = std::vector<uint32_t>;
using Edge = std::pair<uint32_t, uint32_t>;

// Polygons, and the one on the inside of each edge that is not a wall.
struct Polygons {
    std::vector<Ring> rings;
    std::vector<uint32_t> tags;
    std::map<Edge, size_t> owners;
};

Edge edge_of(const Ring &ring, size_t i) {
    return {ring[i], ring[(i + 1) % ring.size()]};
}

// A polygon with too many corners becomes a fan of smaller ones.
Polygons read_polygons(const bw_polygons &mesh) {
    Polygons polygons;
    std::vector<Edge> walls;
    for (uint32_t p = 0; p < mesh.polygon_count; p++) {
        Ring ring(mesh.indices + mesh.starts[p], mesh.indices + mesh.starts[p + 1]);
        for (size_t i = 0; i < ring.size(); i++) {
            if (mesh.walls[mesh.starts[p] + i]) walls.push_back(edge_of(ring, i));
        }
        while (ring.size() > most_corners) {
            polygons.rings.emplace_back(ring.begin(), ring.begin() + most_corners);
            ring.erase(ring.begin() + 1, ring.begin() + most_corners - 1);
        }
        polygons.rings.push_back(ring);
        polygons.tags.resize(polygons.rings.size(), mesh.tags[p]);
    }
    for (size_t p = 0; p < polygons.rings.size(); p++) {
        for (size_t i = 0; i < polygons.rings[p].size(); i++) polygons.owners[edge_of(polygons.rings[p], i)] = p;
    }
    for (const Edge &wall : walls) polygons.owners.erase(wall);
    return polygons;
}

bool is_strictly_convex(const Ring &ring, const bw_vec3 *vertices) {
    for (size_t i = 0; i < ring.size(); i++) {
        const bw_vec3 a = vertices[ring[i]], b = vertices[ring[(i + 1) % ring.size()]];
        const bw_vec3 c = vertices[ring[(i + 2) % ring.size()]];
        if ((b.z - a.z) * (c.x - b.x) - (b.x - a.x) * (c.z - b.z) <= 0) return false;
    }
    return true;
}

// The ring from vertex `first` on, without its last corner.
Ring opened_at(Ring ring, uint32_t first) {
    std::rotate(ring.begin(), std::find(ring.begin(), ring.end(), first), ring.end());
    ring.pop_back();
    return ring;
}

void merge(Polygons &polygons, const bw_vec3 *vertices) {
    std::vector<std::pair<double, Edge>> shared;
    for (const auto &[edge, owner] : polygons.owners) {
        const bw_vec3 a = vertices[edge.first], b = vertices[edge.second];
        if (edge.first < edge.second) shared.emplace_back(-std::hypot(b.x - a.x, b.z - a.z), edge);
    }
    std::sort(shared.begin(), shared.end());
    for (const auto &[rank, edge] : shared) {
        const Edge back = {edge.second, edge.first};
        const size_t kept = polygons.owners.at(edge), gone = polygons.owners.at(back);
        if (polygons.tags[kept] != polygons.tags[gone]) continue;
        Ring joined = opened_at(polygons.rings[kept], edge.second);
        for (const uint32_t vertex : opened_at(polygons.rings[gone], edge.first)) joined.push_back(vertex);
        if (kept == gone || joined.size() > most_corners || !is_strictly_convex(joined, vertices)) continue;
        polygons.rings[kept] = joined;
        polygons.rings[gone].clear();
        for (size_t i = 0; i < joined.size(); i++) {
            const auto owner = polygons.owners.find(edge_of(joined, i));
            if (owner != polygons.owners.end()) owner->second = kept;
        }
    }
}

// For each polygon that is left, its vertices and then its neighbours.
std::vector<unsigned short> pack(const Polygons &polygons) {
    std::vector<unsigned short> numbers, packed;
    size_t count = 0;
    for (const Ring &ring : polygons.rings) {
        numbers.push_back(static_cast<unsigned short>(count));
        count += ring.empty() ? 0U : 1U;
    }
    if (count >= DT_EXT_LINK) fail("too many polygons for one Detour tile");
    for (const Ring &ring : polygons.rings) {
        if (ring.empty()) continue;
        const size_t first = packed.size();
        packed.resize(first + 2 * most_corners, nothing);
        for (size_t i = 0; i < ring.size(); i++) {
            const auto [from, to] = edge_of(ring, i);
            packed[first + i] = static_cast<unsigned short>(from);
            if (!polygons.owners.contains({from, to})) continue;
            packed[first + most_corners + i] = numbers[polygons.owners.at({to, from})];
        }
    }
    return packed;
}

// The links as off-mesh connections.
struct Connections {
    std::vector<float> ends, radii;
    std::vector<unsigned short> flags;
    std::vector<unsigned char> areas, directions;
    std::vector<unsigned> ids;

    explicit Connections(const bw_graph &graph)
        : radii(graph.link_count, 0.1F), flags(graph.link_count, 1), areas(graph.link_count, 0) {
        for (uint32_t i = 0; i < graph.link_count; i++) {
            const bw_link &link = *graph.links[i];
            for (const bw_vec3 &end : {link.from->position, link.to->position}) {
                for (const double coordinate : {end.x, end.y, end.z}) ends.push_back(static_cast<float>(coordinate));
            }
            directions.push_back(link.is_one_way ? 0 : DT_OFFMESH_CON_BIDIR);
            ids.push_back(link.id.index);
        }
    }

    void lend_to(dtNavMeshCreateParams &params) const {
        params.offMeshConVerts = ends.data();
        params.offMeshConRad = radii.data();
        params.offMeshConFlags = flags.data();
        params.offMeshConAreas = areas.data();
        params.offMeshConDir = directions.data();
        params.offMeshConUserID = ids.data();
        params.offMeshConCount = static_cast<int>(ids.size());
    }
};

// A connection has a link to the ground at each end, if Detour has found that.
void check_connections(const dtMeshTile &tile, uint32_t count) {
    uint32_t attached = 0;
    for (int c = 0; c < tile.header->offMeshConCount; c++) {
        const dtPoly &polygon = tile.polys[tile.offMeshCons[c].poly];
        for (unsigned l = polygon.firstLink; l != DT_NULL_LINK; l = tile.links[l].next) attached++;
    }
    if (attached != 2 * count) fail("Detour has not attached every link");
}

} // namespace

std::shared_ptr<dtNavMesh> to_detour(const bw_mesh *mesh) {
    const bw_polygons &source = *bw_mesh_get_polygons(mesh);
    const bw_mesh_info &info = *bw_mesh_get_info(mesh);
    if (source.vertex_count >= nothing) fail("too many vertices for one Detour tile");
    Polygons polygons = read_polygons(source);
    merge(polygons, source.vertices);
    const std::vector<unsigned short> packed = pack(polygons);
    const size_t count = packed.size() / (2 * most_corners);

    const double cell =
        std::max({info.high.x - info.low.x, info.high.y - info.low.y, info.high.z - info.low.z}) / 65000;
    const double low[] = {info.low.x, info.low.y, info.low.z}, high[] = {info.high.x, info.high.y, info.high.z};
    std::vector<unsigned short> quantised;
    std::vector<float> exact;
    for (uint32_t v = 0; v < source.vertex_count; v++) {
        for (const double coordinate : {source.vertices[v].x, source.vertices[v].y, source.vertices[v].z}) {
            quantised.push_back(static_cast<unsigned short>(std::lround((coordinate - low[exact.size() % 3]) / cell)));
            exact.push_back(static_cast<float>(coordinate));
        }
    }
    std::vector<unsigned short> flags;
    std::vector<unsigned char> areas;
    for (size_t p = 0; p < polygons.rings.size(); p++) {
        if (polygons.rings[p].empty()) continue;
        flags.push_back(static_cast<unsigned short>(1U << polygons.tags[p]));
        areas.push_back(static_cast<unsigned char>(polygons.tags[p]));
    }
    dtNavMeshCreateParams params = {};
    params.verts = quantised.data();
    params.vertCount = static_cast<int>(source.vertex_count);
    params.polys = packed.data();
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.polyCount = static_cast<int>(count);
    params.nvp = most_corners;
    std::transform(low, low + 3, params.bmin, [](double value) { return static_cast<float>(value); });
    std::transform(high, high + 3, params.bmax, [](double value) { return static_cast<float>(value); });
    params.walkableHeight = static_cast<float>(info.agent_height);
    params.walkableRadius = static_cast<float>(info.agent_radius);
    params.walkableClimb = static_cast<float>(info.agent_max_climb);
    params.cs = params.ch = static_cast<float>(cell);
    params.buildBvTree = true;
    const Connections connections(*bw_mesh_get_graph(mesh));
    connections.lend_to(params);

    unsigned char *data = nullptr;
    int size = 0;
    std::shared_ptr<dtNavMesh> result(dtAllocNavMesh(), dtFreeNavMesh);
    if (!dtCreateNavMeshData(&params, &data, &size) || dtStatusFailed(result->init(data, size, DT_TILE_FREE_DATA))) {
        fail("Detour refused the mesh");
    }
    check_connections(*std::as_const(*result).getTile(0), bw_mesh_get_graph(mesh)->link_count);
    // Quantised vertices would move the walls.
    std::copy(exact.begin(), exact.end(), std::as_const(*result).getTile(0)->verts);
    return result;
}

} // namespace bench
