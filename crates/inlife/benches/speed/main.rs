//! The library's benchmarks: `cargo bench --bench speed -- [TOPIC ...]`.
//! Each topic checks its answers, and prints a Markdown table.

mod board;
mod ceiling;
#[cfg(feature = "gpu")]
mod gpu;
mod grid;
mod patterns;
mod plane;
mod timing;

const TOPICS: &[(&str, fn())] = &[
    ("squares", board::squares),
    ("shapes", board::shapes),
    ("rules", board::rules),
    ("grids", grid::grids),
    ("engines", plane::engines),
    ("formats", patterns::formats),
    ("classify", patterns::classify),
    #[cfg(feature = "gpu")]
    ("gpu", gpu::gpu),
];

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    println!("Instruction set: {}", inlife::Backend::from_env().unwrap());
    for (name, run) in TOPICS {
        if wanted.is_empty() || wanted.iter().any(|topic| topic == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}
