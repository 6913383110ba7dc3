//! The plane's two engines, and how near `auto` comes to the better, on one thread.
//!
//! Patterns come from Debian's `golly`. Arguments of the form `FILE:GENERATIONS` replace the list.

use crate::timing::{fastest, heading};
use inlife::{BigUint, Board, Engine, Options, Pattern, Plane, format};
use std::ops::ControlFlow;
use std::time::Instant;

const GOLLY: &str = "/usr/share/golly/Patterns";

const PATTERNS: &[(&str, u64)] = &[
    ("HashLife/metacatacryst.mc", 1 << 30),
    ("HashLife/metapixel-p216-gun.mc.gz", 1 << 22),
    ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 1 << 20),
    ("HashLife/unlimited-novelty.mc", 1 << 18),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 1 << 30),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 5000),
    ("Life/Guns/golly-ticker.rle", 20_000),
    ("Life/Puffers/line-puffer-unstable.rle", 5000),
    ("Life/Miscellaneous/twinprimes.rle", 20_000),
    ("Life/Oscillators/DRH-oscillators.rle", 10_000),
    ("HashLife/metapixel-galaxy.mc.gz", 100),
];

/// The seconds that an engine takes and the population that it leaves, unless it needs over `limit`.
fn time(start: &Pattern, generations: u64, engine: Engine, limit: f64) -> Option<(f64, BigUint)> {
    let (seconds, (end, finished)) = fastest(
        || (start.try_clone().unwrap(), false),
        |(pattern, finished)| {
            let began = Instant::now();
            let watch = |_| match began.elapsed().as_secs_f64() > limit {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            };
            let options = Options { engine, threads: Some(1), ..Options::default() };
            let options = Options { progress: limit.is_finite().then_some(&watch), ..options };
            *finished = pattern.advance_with(generations, &options).is_ok();
        },
    );
    finished.then(|| (seconds, end.population()))
}

fn row(name: &str, start: &Pattern, generations: u64) -> BigUint {
    let (auto, population) = time(start, generations, Engine::Auto, f64::INFINITY).unwrap();
    let others = [Engine::Tiles, Engine::HashLife].map(|engine| {
        let (seconds, found) = time(start, generations, engine, 2.0 * auto + 0.002)?;
        assert_eq!(found, population, "{name} on {engine:?}");
        Some(seconds)
    });
    let [tiles, hashlife] =
        others.map(|time| time.map_or("slower".into(), |s| format!("{:.2}", s * 1e3)));
    let best = others.into_iter().flatten().reduce(f64::min);
    let ratio = best.map_or("under 0.5".into(), |best| format!("{:.2}", auto / best));
    println!("| {name} | {generations} | {tiles} | {hashlife} | {:.2} | {ratio} |", auto * 1e3);
    population
}

pub fn engines() {
    heading(&["pattern", "generations", "tiles (ms)", "HashLife", "auto", "auto over the better"]);
    let given = |word: String| {
        let (path, generations) = word.rsplit_once(':')?;
        Some((path.to_owned(), generations.parse().ok()?))
    };
    let mut files: Vec<(String, u64)> = std::env::args().filter_map(given).collect();
    if files.is_empty() {
        chaos();
        files.extend(PATTERNS.iter().map(|&(name, count)| (format!("{GOLLY}/{name}"), count)));
    }
    for (path, generations) in files {
        let name = path.rsplit('/').next().unwrap();
        row(name, &format::load(&path, None).unwrap().pattern, generations);
    }
}

fn chaos() {
    let rle = |text: &str| format::read(text.as_bytes(), None).unwrap().pattern;
    let soup = |side| {
        let board = Board::random(side, side, 0.5, 42, None).unwrap();
        Pattern::from(Plane::from_board(&board, 0.into(), 0.into()).unwrap())
    };
    for (name, start, generations, population) in [
        ("acorn", rle("bo$3bo$2o2b3o!"), 5206, 633u32),
        ("Lidka", rle("bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"), 30_000, 1623),
        ("soup 1024", soup(1024), 10_000, 35_587),
        ("soup 4096", soup(4096), 2000, 622_016),
    ] {
        assert_eq!(row(name, &start, generations), population.into());
    }
    let [one, two] = [1, 2].map(|threads| {
        let options = Options { threads: Some(threads), ..Options::default() };
        fastest(|| soup(4096), |soup| soup.advance_with(2000u32, &options).unwrap()).0
    });
    println!("| soup 4096, two threads | 2000 | | | {:.2} ({:.2}× one) | |", two * 1e3, one / two);
}
