//! `inlife view`: a pattern in the terminal.
//!
//! There is one thread and one copy of the running pattern. While a step runs, its progress
//! callback watches for input. A key breaks the step off at a whole generation, is answered, and
//! the step goes on from there.

mod camera;
mod controls;
mod screen;

use crate::failure::{Failure, Result, printable};
use crate::input::{Input, Resources, World};
use crate::interrupt;
use camera::Camera;
use crossterm::event::{self, Event};
use inlife::format::{Loaded, Style};
use inlife::{BigUint, Error, Options, Pattern};
use screen::Screen;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_micros(33_333);

/// How often input and signals are looked for while a step runs.
const GLANCE: Duration = Duration::from_millis(10);

/// A step that takes longer than this shows its progress.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    pub resources: Resources,
}

struct Viewer<'a> {
    pattern: Pattern,
    start: Pattern,
    style: Style,
    options: Options<'a>,
    screen: Screen,
    camera: Camera,
    mode: Mode,
    playing: bool,
    /// A frame is 2^`speed` generations. Below 0, a generation lasts several frames.
    speed: i32,
    /// The generation at which the present step ends.
    target: Option<BigUint>,
    /// The pixel where the mouse last was.
    pointer: [i64; 2],
}

#[derive(Default)]
enum Mode {
    #[default]
    Watching,
    Help,
    /// Shown until the next key.
    Message(String),
    /// The name of a file to save is being typed.
    Naming(String),
    /// That file exists.
    Confirming(String),
    Done,
}

pub fn main(args: Args, options: &Options) -> Result {
    if !io::stdout().is_terminal() {
        return Err(Failure::new(
            "view needs a terminal; `inlife run -o out.gif` makes an animation",
        ));
    }
    let options = *options;
    let Loaded { pattern, style, .. } = args.input.load(&args.world, &options)?;
    // The start is kept as well, to go back to.
    let start = pattern.try_clone()?;
    let _tidy = interrupt::defer_for_terminal();
    let screen = Screen::open()?;
    let mut camera = Camera::new(screen.pixels());
    camera.fit(&pattern);
    let (mode, playing, speed, target, pointer) = Default::default();
    Viewer { pattern, start, style, options, screen, camera, mode, playing, speed, target, pointer }
        .run()
}

impl Viewer<'_> {
    fn run(&mut self) -> Result {
        let mut next_frame = Instant::now();
        let mut population = (None, BigUint::ZERO);
        while !matches!(self.mode, Mode::Done) {
            // Counting is the slow part of a frame, and moving the camera changes no cell.
            if population.0.as_ref() != Some(self.pattern.generation()) {
                population = (Some(self.pattern.generation().clone()), self.pattern.population());
            }
            let help = if matches!(self.mode, Mode::Help) { controls::HELP } else { "" };
            self.screen.show_picture(&self.camera.shoot(&self.pattern), help)?;
            let status = self.status(&population.1);
            self.screen.show_status(&status)?;
            let mut event = None;
            if self.target.is_none() {
                event = next_event(self.playing.then_some(next_frame))?;
                if event.is_none() {
                    next_frame = Instant::now() + FRAME * (1 << (-self.speed).max(0));
                    self.add_step();
                }
            }
            if event.is_none() {
                event = self.step(&status)?;
            }
            // All that has piled up is answered before the next picture is drawn.
            while let Some(this) = event {
                self.answer(this)?;
                event = if matches!(self.mode, Mode::Done) {
                    None
                } else {
                    next_event(Some(Instant::now()))?
                };
            }
        }
        Ok(())
    }

    fn add_step(&mut self) {
        let from = self.target.as_ref().unwrap_or(self.pattern.generation());
        self.target = Some(from + (BigUint::from(1u8) << self.speed.max(0)));
    }

    fn pause(&mut self) {
        (self.playing, self.target) = (false, None);
    }

    /// Runs on to the target, unless an event comes first.
    fn step(&mut self, status: &str) -> Result<Option<Event>> {
        let Some(target) = &self.target else { return Ok(None) };
        let start = Instant::now();
        let watch = Mutex::new((start, &mut self.screen, Ok(None)));
        let report = |share_done: f64| {
            let (last_glance, screen, heard) =
                &mut *watch.lock().expect("only this thread locks it");
            if matches!(heard, Ok(None)) && last_glance.elapsed() > GLANCE {
                *last_glance = Instant::now();
                *heard = next_event(Some(*last_glance));
                if start.elapsed() > PATIENCE {
                    // The next frame will meet the same fault.
                    let _ = screen.show_status(&format!(" {:.0}%{status}", share_done * 100.0));
                }
            }
            if matches!(heard, Ok(None)) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let options = Options { progress: Some(&report), ..self.options };
        let outcome = self.pattern.advance_with(target - self.pattern.generation(), &options);
        let (_, _, heard) = watch.into_inner().expect("only this thread locks it");
        match outcome {
            Ok(()) => self.target = None,
            Err(Error::Interrupted) => {}
            Err(error) => {
                self.pause();
                self.mode = Mode::Message(Failure::from(error).to_string());
            }
        }
        heard
    }

    fn status(&self, population: &BigUint) -> String {
        let speed = match self.speed {
            0.. => power_of_two(self.speed as u32),
            _ => format!("1/{}", 1 << -self.speed),
        };
        printable(&match &self.mode {
            Mode::Message(text) => format!(" {text}"),
            Mode::Naming(name) => format!(" save as: {name}_"),
            Mode::Confirming(name) => format!(" {name} exists. Replace it? (y/n)"),
            _ => format!(
                " {}  generation {}  population {}  speed {speed}  {}  ? help",
                if self.playing || self.target.is_some() { "playing" } else { "paused" },
                brief(self.pattern.generation()),
                brief(population),
                self.camera.scale(),
            ),
        })
    }
}

/// The next event that matters, unless `deadline` comes first. A signal is an error.
fn next_event(deadline: Option<Instant>) -> Result<Option<Event>> {
    loop {
        if interrupt::check().is_break() {
            return Err(Error::Interrupted.into());
        }
        let left =
            deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        if event::poll(left.min(10 * GLANCE))? {
            let event = event::read()?;
            if controls::matters(&event) {
                return Ok(Some(event));
            }
        } else if left.is_zero() {
            return Ok(None);
        }
    }
}

fn power_of_two(exponent: u32) -> String {
    if exponent < 10 { (1 << exponent).to_string() } else { format!("2^{exponent}") }
}

/// The number in full if it is short, and else as `1.234e56`.
fn brief(number: &BigUint) -> String {
    let digits = number.to_string();
    match digits.len() {
        ..=12 => digits,
        length => format!("{}.{}e{}", &digits[..1], &digits[1..4], length - 1),
    }
}
