//! `Board` on soups, in billions of cells a second, beside the gate ceiling.

use crate::ceiling::ceiling;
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
    let ceiling = ceiling(Backend::default());
    println!("Gate ceiling: {ceiling:.0} Gcell/s\n");
    heading(&[
        "side",
        "one thread",
        "of the ceiling",
        "two threads",
        "gain",
        "one generation a call",
        "the same on two threads",
    ]);
    let populations = [102, 2447, 44_797, 719_348, 25_358_105].map(Some);
    let populations = [None].into_iter().chain(populations).chain([None]);
    for (side, population) in [32, 64, 256, 1024, 4096, 16384, 65536].into_iter().zip(populations) {
        let (run, on_two) = (Run::new(side, side), Run { threads: 2, ..Run::new(side, side) });
        let ((singly, wanted), (singly_on_two, found)) = (run.time(1), on_two.time(1));
        assert!(population.is_none_or(|population| population == wanted.population()));
        assert!(found == wanted, "threads change single steps at {side}");
        let (one, two) = (run.speed(&wanted), on_two.speed(&wanted));
        println!(
            "| {side} | {one:.0} | {:.0}% | {two:.0} | {:.2}× | {singly:.0} | {singly_on_two:.0} |",
            100.0 * one / ceiling,
            two / one
        );
    }
}

pub fn shapes() {
    heading(&["board", "edges", "one thread", "against a square", "two threads"]);
    let awkward =
        [(1000, 1000), (3001, 5003), (100, 1_000_000), (1_000_000, 100), (1500, 1500), (160, 160)];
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
