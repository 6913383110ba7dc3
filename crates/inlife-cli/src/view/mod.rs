//! `inlife view`: watching and editing a pattern in the terminal.
//!
//! One thread runs the pattern, draws it and answers input. While a step runs, its progress
//! callback watches for input. A key breaks the step off at a whole generation, is answered, and
//! the step goes on from there.
//!
//! | modules | job |
//! |---|---|
//! | [`events`], [`keys`], [`mouse`] | input, and what it does |
//! | [`document`], [`drawing`] | the pattern with its undo history, and the edits at the cursor |
//! | [`source`] | the input file, for saving |
//! | [`dialogs`], [`chooser`], [`help`] | what takes over the keyboard for a while |
//! | [`camera`], [`picture`], [`status`], [`screen`] | from cells to pixels, text and the terminal |

mod camera;
mod chooser;
mod dialogs;
mod document;
mod drawing;
mod events;
mod help;
mod keys;
mod mouse;
mod picture;
mod screen;
mod source;
mod status;

use crate::failure::{Failure, Result};
use crate::input::{Input, Resources, World};
use crate::interrupt;
use camera::Camera;
use chooser::Chooser;
use crossterm::event::{Event, MouseEventKind};
use dialogs::Dialog;
use document::{Cell, Document};
use drawing::{Held, Stroke};
use events::Events;
use inlife::format::Loaded;
use inlife::{BigUint, Error, Options, Pattern};
use picture::Pixel;
use screen::{Frame, Screen};
use source::Source;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_micros(33_333);

/// How often input and signals are looked for while a step runs.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// A step that takes longer than this shows its progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

const INPUT_HELP: &str = "A file of any format, a built-in pattern or an apgcode; - for standard \
    input [default: what is piped in, else an empty plane to draw on]";

#[derive(clap::Args)]
#[command(mut_arg("name", |input| input.help(INPUT_HELP)))]
pub struct Args {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    pub resources: Resources,
}

struct Viewer<'a> {
    document: Document,
    source: Source,
    options: Options<'a>,
    screen: Screen,
    events: Events,
    camera: Camera,
    dialog: Option<Dialog>,
    chooser: Chooser,
    /// Shown until the next key or click.
    message: Option<String>,
    is_done: bool,

    playing: bool,
    /// A frame is 2^`speed` generations. Below 0, a generation lasts several frames.
    speed: i32,
    /// The generation at which the present step ends.
    target: Option<BigUint>,

    /// Whether the cursor is shown, and the mouse draws instead of moving the view.
    is_drawing: bool,
    /// The cell whose coordinates are shown, and at which edits are made.
    cursor: Cell,
    /// The pixel where the mouse last was.
    pointer: [i64; 2],
    stroke: Option<Stroke>,
    held: Option<Held>,
}

pub fn main(args: Args, options: &Options) -> Result {
    if !io::stdout().is_terminal() {
        return Err(Failure::new(
            "view needs a terminal; `inlife run -o out.gif` makes an animation",
        ));
    }
    let starts_empty = args.input.is_omitted() && io::stdin().is_terminal();
    let (pattern, source, warning) = if starts_empty {
        let mut pattern = Pattern::default();
        args.world.apply(&mut pattern)?;
        (pattern, Source::none(), None)
    } else {
        let Loaded { pattern, style, lost, warnings, .. } =
            args.input.load(&args.world, options)?;
        let source = Source { path: args.input.path().map(Into::into), style, lost };
        // The viewer's screen hides the warnings that were printed.
        (pattern, source, (!warnings.is_empty()).then(|| warnings.join("; ")))
    };
    let _tidy = interrupt::defer_all()?;
    let events = Events::listen()?;
    let screen = Screen::open()?;
    let mut camera = Camera::new(screen.pixels());
    camera.fit(&pattern);
    let mut viewer = Viewer {
        document: Document::new(pattern),
        source,
        options: *options,
        screen,
        events,
        cursor: camera.cell_at(camera.middle()),
        camera,
        dialog: None,
        chooser: Chooser::default(),
        message: warning,
        is_done: false,
        playing: false,
        speed: 0,
        target: None,
        is_drawing: starts_empty,
        pointer: [0; 2],
        stroke: None,
        held: None,
    };
    viewer.run()
}

impl Viewer<'_> {
    fn run(&mut self) -> Result {
        let mut next_frame = Instant::now();
        let (mut counted, mut population) = (None, BigUint::ZERO);
        while !self.is_done {
            // Counting is the slow part of a frame, and moving the camera changes no cell.
            let now = Some((self.document.revision(), self.document.pattern.generation().clone()));
            if counted != now {
                (counted, population) = (now, self.document.pattern.population());
            }
            let frame = self.frame(&population);
            self.screen.show_frame(&frame)?;
            let mut event = None;
            if self.target.is_none() {
                event = self.events.next(self.playing.then_some(next_frame))?;
                if event.is_none() {
                    next_frame = Instant::now() + FRAME * (1 << (-self.speed).max(0));
                    self.add_step();
                }
            }
            if event.is_none() {
                event = self.step(&frame.status)?;
            }
            // All that has piled up is answered before the next picture is drawn. But a step that
            // is asked for gets its turn first, so that an edit after it is made in its result.
            while let Some(this) = event.take() {
                let had_target = self.target.is_some();
                self.answer(this)?;
                if !self.is_done && (had_target || self.target.is_none()) {
                    event = self.events.next(Some(Instant::now()))?;
                }
            }
        }
        Ok(())
    }

    /// Whatever goes wrong becomes a message, so that no edit is lost. Only an interruption is an error.
    fn answer(&mut self, event: Event) -> Result {
        let outcome = match event {
            Event::Key(key) => self.press(key),
            Event::Mouse(mouse) => self.point(mouse),
            Event::Paste(text) => self.paste(&text),
            Event::Resize(columns, rows) => {
                self.screen.resize((columns, rows));
                (self.camera.size, self.stroke) = (self.screen.pixels(), None);
                self.keep_cursor_in_sight();
                Ok(())
            }
            _ => Ok(()),
        };
        match outcome {
            Err(failure) if !failure.is_interruption() => self.complain(failure),
            _ => return outcome,
        }
        Ok(())
    }

    fn complain(&mut self, failure: Failure) {
        let text = failure.to_string();
        self.message = Some(text.strip_prefix("inlife: ").unwrap_or(&text).into());
    }

    fn frame(&self, population: &BigUint) -> Frame {
        let mut pixels = self.camera.render(&self.document.pattern, self.is_drawing);
        let has_lost_sight = *population != BigUint::ZERO && !pixels.iter().any(|it| it.is_live());
        if self.is_drawing
            && let Ok(marked) = self.marked_cells()
        {
            let pairs = pixels.iter_mut().zip(self.camera.render(&marked, false));
            pairs.filter(|(_, mark)| Pixel::is_live(*mark)).for_each(|(it, _)| *it = it.marked());
        }
        let panel = match self.dialog {
            Some(Dialog::Help { page }) => self.help_pages().into_iter().take(page + 1).next_back(),
            Some(Dialog::Choosing) => Some(self.chooser.lines(self.screen.picture_rows())),
            _ => None,
        };
        Frame {
            pixels,
            panel: panel.unwrap_or_default(),
            notice: self.notice(),
            hints: self.hints(has_lost_sight),
            status: self.status(population),
        }
    }

    /// The pattern that is about to be placed, or else the cursor.
    fn marked_cells(&self) -> Result<Pattern> {
        match (&self.dialog, &self.held) {
            (Some(Dialog::Choosing), _) => self.chooser.choice()?.at(&self.cursor),
            (_, Some(held)) => held.at(&self.cursor),
            _ => Ok(Pattern::from_cells([<(_, _)>::from(self.cursor.clone())])?),
        }
    }

    /// Zooms in by `steps` at `pixel`, or else at the cursor if that is shown.
    fn zoom(&mut self, steps: i32, pixel: Option<[i64; 2]>) {
        // Someone who is close enough to draw may point at an empty place on purpose.
        let is_aimed = pixel.is_some() && self.is_drawing && self.camera.zoom() == 0;
        let anchor = pixel.unwrap_or(match self.is_drawing {
            true => self.camera.pixel_of(&self.cursor),
            false => self.camera.middle(),
        });
        if steps < 0 || is_aimed {
            self.camera.move_nearer(steps, anchor);
        } else {
            self.camera.move_nearer_to_cells(steps, anchor, &self.document.pattern);
        }
        match pixel {
            Some(pixel) => self.cursor = self.camera.cell_at(pixel),
            None => self.keep_cursor_in_sight(),
        }
    }

    /// After the view has moved. A cursor that is not shown stands for the middle of the screen.
    fn keep_cursor_in_sight(&mut self) {
        if !self.is_drawing || !self.camera.shows(&self.cursor) {
            self.cursor = self.camera.cell_at(self.camera.middle());
        }
    }

    fn is_running(&self) -> bool {
        self.playing || self.target.is_some()
    }

    fn add_step(&mut self) {
        let from = self.target.as_ref().unwrap_or(self.document.pattern.generation());
        self.target = Some(from + (BigUint::from(1u8) << self.speed.max(0)));
    }

    fn pause(&mut self) {
        (self.playing, self.target) = (false, None);
    }

    /// Runs on to the target, unless an event comes first.
    fn step(&mut self, status: &str) -> Result<Option<Event>> {
        let Some(target) = self.target.clone() else { return Ok(None) };
        if let Err(failure) = self.document.prepare_to_run() {
            self.pause();
            self.complain(failure);
            return Ok(None);
        }
        let start = Instant::now();
        let watch = Mutex::new((start, &mut self.screen, &mut self.events, Ok(None)));
        let report = |share_done: f64| {
            let (last_poll, screen, events, received) =
                &mut *watch.lock().expect("only this thread locks it");
            if matches!(received, Ok(None)) && last_poll.elapsed() > POLL_INTERVAL {
                *last_poll = Instant::now();
                *received = events.next(Some(*last_poll));
                // A mouse that only moves is not worth breaking off a step for.
                while matches!(received, Ok(Some(Event::Mouse(it))) if it.kind == MouseEventKind::Moved)
                {
                    *received = events.next(Some(*last_poll));
                }
                if start.elapsed() > PROGRESS_DELAY {
                    // The next frame will meet the same fault.
                    let _ = screen.show_status(&format!("{:.0}% {status}", share_done * 100.0));
                }
            }
            if matches!(received, Ok(None)) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let options = Options { progress: Some(&report), ..self.options };
        let pattern = &mut self.document.pattern;
        let outcome = pattern.advance_with(target - pattern.generation(), &options);
        let (.., received) = watch.into_inner().expect("only this thread locks it");
        match outcome {
            Ok(()) => self.target = None,
            Err(Error::Interrupted) => {}
            // The step goes on with more room. The run itself can still be undone.
            Err(Error::OutOfMemory { .. }) if self.document.forget_copy(1) => {}
            Err(error) => {
                self.pause();
                self.complain(error.into());
            }
        }
        received
    }
}
