//! Prints the population of the RLE on standard input, and the least milliseconds that gol_engines
//! takes to read it from memory and to write it there.

use gol_engines::{Pattern, PatternFormat};
use std::io::Read;
use std::time::Instant;

fn main() {
    let mut text = Vec::new();
    std::io::stdin().read_to_end(&mut text).unwrap();
    let (mut reading, mut writing, mut population) = (f64::MAX, f64::MAX, String::new());
    for _ in 0..3 {
        let start = Instant::now();
        let pattern = Pattern::from_format(PatternFormat::RLE, &text).unwrap();
        reading = reading.min(start.elapsed().as_secs_f64());
        let start = Instant::now();
        std::hint::black_box(pattern.to_format(PatternFormat::RLE).unwrap());
        writing = writing.min(start.elapsed().as_secs_f64());
        population = pattern.population().to_string();
    }
    println!("{population} {} {}", reading * 1e3, writing * 1e3);
}
