//! The GPU beside all the CPU's cores, on one large soup and on many small tori.

use crate::timing::{fastest, heading};
use inlife::{Array, Board, Device, Edges, Options, Rule};

pub fn gpu() {
    let adapter = inlife::gpu_adapter().unwrap();
    println!("Adapter: {adapter}\n");
    // In software, the full sizes would take many minutes.
    let (side, boards) =
        if adapter.contains("in software") { (4096, 20_000) } else { (65536, 1_000_000) };
    heading(&["work", "GPU, Gcell/s", "CPU, Gcell/s", "ratio"]);
    soup(side);
    tori(boards);
}

fn soup(side: usize) {
    let start = || Board::random(side, side, 0.5, 42, None).unwrap();
    let advance = |generations: u64| {
        move |board: &mut Board, options: &Options| {
            board.advance_with(generations, options).unwrap()
        }
    };
    // A run of one generation is nearly all transfers.
    let [one, all] = [1, 1024].map(|generations| seconds(start, advance(generations)));
    let (work, cells) = (format!("soup {side}, 1,024 generations"), (side * side) as f64);
    report(&format!("{work}, with transfers"), cells * 1024.0, all);
    report(
        &format!("{work}, less a run of one"),
        cells * 1023.0,
        [all[0] - one[0], all[1] - one[1]],
    );
}

fn tori(boards: usize) {
    let soup = Board::random(32, 32 * boards, 0.5, 42, None).unwrap();
    let cells = Vec::from_iter((0..1024 * boards).map(|at| u8::from(soup.get(at % 32, at / 32))));
    let times = seconds(
        || cells.clone(),
        |cells, options| {
            let mut batch = Array::batch(cells, 32, 32).unwrap();
            inlife::step_with(&mut batch, 1000, Rule::LIFE, Edges::Torus, options).unwrap();
        },
    );
    let work = format!("{boards} × 32² tori of `u8`, 1,000 generations, with transfers");
    report(&work, cells.len() as f64 * 1000.0, times);
}

/// The time on the GPU and on the CPU, which must agree. A first run compiles the shader.
fn seconds<T: PartialEq>(start: impl Fn() -> T, run: impl Fn(&mut T, &Options)) -> [f64; 2] {
    let on = |device| Options { device, ..Options::default() };
    run(&mut start(), &on(Device::Gpu));
    let [gpu, cpu] =
        [Device::Gpu, Device::Cpu].map(|device| fastest(&start, |it| run(it, &on(device))));
    assert!(gpu.1 == cpu.1, "the GPU and the CPU disagree");
    [gpu.0, cpu.0]
}

fn report(work: &str, cells: f64, [gpu, cpu]: [f64; 2]) {
    println!(
        "| {work} | {:.1} | {:.1} | {:.3}× |",
        cells / gpu / 1e9,
        cells / cpu / 1e9,
        cpu / gpu
    );
}
