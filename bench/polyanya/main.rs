//! The `polyanya` crate on a benchmark scenario. Prints one row for run.py.
//!
//!     bench_polyanya NAME MESH SCEN

use glam::vec2;
use polyanya::{Mesh, PolyanyaFile};
use std::time::Instant;

/// Start, goal and shortest length.
fn read_queries(path: &str) -> Vec<[f32; 5]> {
    let text = std::fs::read_to_string(path).expect("the scenario cannot be read");
    let fields = |line: &str| {
        let numbers: Vec<f32> = line
            .split_whitespace()
            .skip(4)
            .filter_map(|word| word.parse().ok())
            .collect();
        numbers.try_into().ok()
    };
    text.lines().filter_map(fields).collect()
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let [_, name, mesh, scenario] = &args[..] else {
        panic!("usage: bench_polyanya NAME MESH SCEN")
    };
    let mut mesh: Mesh = PolyanyaFile::from_file(mesh)
        .try_into()
        .expect("the crate refused the mesh");
    mesh.unbake();
    while mesh.merge_polygons() {}
    mesh.bake();
    let queries = read_queries(scenario);

    let mut lengths = Vec::new();
    let mut times: Vec<f64> = (0..3)
        .map(|_| {
            let start = Instant::now();
            lengths = queries
                .iter()
                .map(|q| mesh.path(vec2(q[0], q[1]), vec2(q[2], q[3])))
                .map(|path| path.map(|found| found.length))
                .collect();
            start.elapsed().as_secs_f64() / queries.len() as f64
        })
        .collect();
    times.sort_by(f64::total_cmp);

    let percent = |is_counted: fn(Option<f32>, f32) -> bool| {
        let pairs = lengths.iter().zip(&queries);
        100.0
            * pairs
                .filter(|(&length, q)| is_counted(length, q[4]))
                .count() as f64
            / queries.len() as f64
    };
    let too_long = percent(|length, best| length.is_some_and(|l| l > best * 1.0001 + 1e-3));
    let failed = percent(|length, best| length.is_none_or(|l| l < best * 0.9999 - 1e-3));
    println!(
        r#"{{"workload": {name:?}, "engine": "polyanya crate", "seconds": {}, "valid": {}, "quality": {{"too long %": {too_long}, "failed %": {failed}}}}}"#,
        times[1],
        failed <= 1.0
    );
}
