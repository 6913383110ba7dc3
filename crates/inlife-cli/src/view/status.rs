//! The two lines of text below the picture: the status, and above it a question, a message or the
//! keys that matter now.

use super::Viewer;
use super::dialogs::Dialog;
use super::document::Action;
use inlife::{BigInt, BigUint};

const GAP: &str = "  ";

impl Viewer<'_> {
    /// On a narrow screen the labels are shortened, and then the least useful fields are left out.
    pub fn status(&self, population: &BigUint) -> String {
        let pattern = &self.document.pattern;
        let state = if self.is_running() { "playing" } else { "paused" };
        let (generation, population) = (brief(pattern.generation()), brief(population));
        let speed = match self.speed {
            0.. => power_of_two(self.speed as u32),
            _ => format!("1/{}", 1 << -self.speed),
        };
        let [x, y] = self.cursor.each_ref().map(signed_brief);
        let rule = pattern.bounded_rule().to_string();
        let short_rule = if rule.len() > 20 { format!("{rule:.17}...") } else { rule.clone() };
        // Each field, with its short form and the round of shortening in which it is left out.
        let fields = [
            (state.into(), state.into(), 5),
            (format!("generation {generation}"), format!("gen {generation}"), usize::MAX),
            (format!("population {population}"), format!("pop {population}"), 6),
            (format!("speed {speed}"), format!("speed {speed}"), 2),
            (self.camera.scale(), self.camera.scale(), 3),
            (format!("({x}, {y})"), format!("({x}, {y})"), usize::MAX),
            (rule, short_rule, 4),
        ];
        let line = |round: usize| {
            let kept = fields.iter().filter(|(.., left_out)| round < *left_out);
            let texts = kept.map(|(long, short, _)| if round == 0 { &**long } else { &**short });
            Vec::from_iter(texts).join(GAP)
        };
        (0..6).map(line).find(|line| line.len() < self.screen.columns).unwrap_or_else(|| line(6))
    }

    /// What the user must read: a message, or a question.
    pub fn notice(&self) -> Option<String> {
        self.message.clone().or(match self.dialog.as_ref() {
            Some(Dialog::Naming(name)) => Some(format!("save as: {name}_")),
            Some(Dialog::Replacing(name)) => {
                Some(match self.source.lost_by_saving_to(name.as_ref()) {
                    Some(lost) => format!("{name} would lose {lost}. Replace it? (y/n)"),
                    None => format!("{name} exists. Replace it? (y/n)"),
                })
            }
            Some(Dialog::Quitting) => {
                Some("Your edits are not saved. Quit anyway? (y/n, or s to save)".into())
            }
            Some(Dialog::Choosing) => Some(match (&self.chooser.typed, self.chooser.selection()) {
                (typed, Some((_, description))) => format!("pattern: {typed}_  {description}"),
                (typed, None) => format!("pattern: {typed}_"),
            }),
            Some(Dialog::Help { .. }) | None => None,
        })
    }

    /// The keys that matter now, the most useful first, as far as they fit.
    pub fn hints(&self, has_lost_sight: bool) -> String {
        let pen = self.stroke.as_ref().filter(|stroke| !stroke.by_mouse).map(|it| it.action);
        let hints = match (&self.dialog, &self.held, pen) {
            (Some(Dialog::Help { page }), ..) if page + 1 < self.help_pages().len() => {
                return "any key for more".into();
            }
            (Some(_), ..) => return "any key to go back".into(),
            _ if self.is_drawing && self.camera.zoom() > 0 => {
                "cells are too small to draw|+ zoom in"
            }
            (_, Some(_), _) => "enter/click place|t turn|m mirror|shift-arrows move|esc cancel",
            (.., Some(Action::Erasing)) => "shift-arrows erase|d pen up",
            (.., Some(_)) => "shift-arrows draw|d pen up",
            _ if has_lost_sight => "no live cells in sight|f find them",
            _ if self.is_drawing => {
                "click/x draw|shift-arrows move|p pattern|space play|u undo|s save|q quit|e stop drawing"
            }
            _ => "space play|n step|+ - zoom|e draw|p pattern|u undo|s save|q quit",
        };
        let mut hints = Vec::from_iter(hints.split('|').chain(["? help"]));
        while hints.len() > 1 && hints.join(GAP).len() >= self.screen.columns {
            hints.remove(hints.len() - 2);
        }
        hints.join(GAP)
    }
}

pub fn power_of_two(exponent: u32) -> String {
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

fn signed_brief(number: &BigInt) -> String {
    format!("{}{}", if *number < BigInt::ZERO { "-" } else { "" }, brief(number.magnitude()))
}
