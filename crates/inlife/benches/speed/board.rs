//! `Board` on soups, in billions of cells a second, beside the gate ceiling.

use crate::timing::{fastest, heading};
use inlife::{Backend, Board, Edges, Options, Rule};

#[derive(Clone, Copy)]
struct Run {
    size: (usize, usize),
    generations: u64,
    rule: Rule,
    edges: Edges,
    threads: usize,
    backend: Backend,
}

impl Run {
    fn new(width: usize, height: usize) -> Self {
        let generations = if width * height < 50_000_000 { 1000 } else { 100 };
        let (rule, edges, backend) = Default::default();
        Self { size: (width, height), generations, rule, edges, threads: 1, backend }
    }

    fn soup(&self) -> Board {
        let mut board = Board::random(self.size.0, self.size.1, 0.5, 42, None).unwrap();
        board.set_rule(self.rule);
        board.set_edges(self.edges).unwrap();
        board
    }

    /// The speed, and the final board, when the generations are asked for `at_once` at a time.
    fn time(&self, at_once: u64) -> (f64, Board) {
        let options =
            Options { threads: Some(self.threads), backend: self.backend, ..Options::default() };
        let (seconds, board) = fastest(
            || self.soup(),
            |board| {
                (0..self.generations / at_once)
                    .for_each(|_| board.advance_with(at_once, &options).unwrap());
            },
        );
        ((self.size.0 * self.size.1) as f64 * self.generations as f64 / seconds / 1e9, board)
    }

    /// The speed of a run that must end as `wanted`.
    fn speed(&self, wanted: &Board) -> f64 {
        let (speed, board) = self.time(self.generations);
        assert!(board == *wanted, "the engines disagree at {:?}", self.size);
        speed
    }
}

pub fn squares() {
    let ceiling = ceiling();
    println!(
        "Gate ceiling: {}\n",
        ceiling.map_or("needs AVX-512".into(), |speed| format!("{speed:.0} Gcell/s"))
    );
    heading(&[
        "side",
        "one thread",
        "of the ceiling",
        "two threads",
        "gain",
        "one generation a call",
    ]);
    let populations = [102, 2447, 44_797, 719_348, 25_358_105].map(Some).into_iter().chain([None]);
    for (side, population) in [64, 256, 1024, 4096, 16384, 65536].into_iter().zip(populations) {
        let run = Run::new(side, side);
        let (singly, wanted) = run.time(1);
        assert!(population.is_none_or(|population| population == wanted.population()));
        let (one, two) = (run.speed(&wanted), Run { threads: 2, ..run }.speed(&wanted));
        let share =
            ceiling.map_or(String::new(), |ceiling| format!("{:.0}%", 100.0 * one / ceiling));
        println!("| {side} | {one:.0} | {share} | {two:.0} | {:.2}× | {singly:.0} |", two / one);
    }
}

pub fn shapes() {
    heading(&["board", "edges", "one thread", "against a square", "two threads"]);
    let awkward = [(1000, 1000), (3001, 5003), (100, 1_000_000), (1_000_000, 100), (1500, 1500)];
    let tori = [(64, 64), (256, 256), (1000, 1000), (1024, 1024), (4096, 4096), (16384, 16384)];
    for (size, edges) in awkward
        .map(|size| (size, Edges::Dead))
        .into_iter()
        .chain(tori.map(|size| (size, Edges::Torus)))
    {
        let run = Run { edges, ..Run::new(size.0, size.1) };
        let wanted = run.time(1).1;
        let side = (size.0 * size.1).isqrt().next_multiple_of(64);
        let (one, square) = (run.speed(&wanted), Run::new(side, side).time(run.generations).0);
        let two = Run { threads: 2, ..run }.speed(&wanted);
        println!(
            "| {}×{} | {edges:?} | {one:.0} | {:.2} | {two:.0} |",
            size.0,
            size.1,
            one / square
        );
    }
}

pub fn rules() {
    heading(&["rule", "edges", "instruction set", "1024²", "against Life"]);
    for backend in Backend::available() {
        let life = Run { backend, ..Run::new(1024, 1024) };
        let life_speed = life.time(life.generations).0;
        for (name, edges) in [
            ("B3/S23", Edges::Dead),
            ("B36/S23", Edges::Dead),
            ("B3678/S34678", Edges::Dead),
            ("B2-a/S12", Edges::Dead),
            ("B3/S23", Edges::Sphere),
        ] {
            let run = Run { rule: name.parse().unwrap(), edges, ..life };
            let speed = run.speed(&run.time(1).1);
            println!("| {name} | {edges:?} | {backend} | {speed:.0} | {:.2} |", speed / life_speed);
        }
    }
}

/// The speed of a core that did nothing but Life's eight three-input gates for each 512 cells.
#[cfg(target_arch = "x86_64")]
fn ceiling() -> Option<f64> {
    use std::arch::x86_64::{_mm512_set1_epi64, _mm512_ternarylogic_epi64};
    use std::hint::black_box;
    const ROUNDS: usize = 100_000;
    const CHAINS: usize = 16;
    fearless_simd::kernel!(
        fn gates(_cpu: Avx512) {
            let [a, b, mut chains @ ..] = black_box([_mm512_set1_epi64(1); CHAINS + 2]);
            for _ in 0..black_box(ROUNDS) {
                for chain in &mut chains {
                    *chain = _mm512_ternarylogic_epi64::<0xB6>(*chain, a, b);
                }
            }
            black_box(chains);
        }
    );
    let cpu = fearless_simd::Level::new().as_avx512()?;
    Some((ROUNDS * CHAINS * 512 / 8) as f64 / fastest(|| (), |()| gates(cpu)).0 / 1e9)
}

#[cfg(not(target_arch = "x86_64"))]
fn ceiling() -> Option<f64> {
    None
}
