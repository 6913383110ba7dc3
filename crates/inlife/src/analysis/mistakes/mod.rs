//! The classic mistakes of Life programs, each made on purpose to see what it gives.
//!
//! `mistake` names them, `forms` lists the ways in which each is written, and `program` runs a
//! form. `inference` finds a wrong rule, and `one_board` says what a single result can show.

mod forms;
mod inference;
mod mistake;
mod one_board;
mod program;
mod torus;

pub use mistake::{Mistake, Sides};

pub(crate) use forms::{Form, forms};
pub(crate) use inference::RuleEvidence;
pub(super) use one_board::{MOST_STEPS, MOST_STEPS_FOR_ALL, Suspects};
pub(crate) use program::{Frame, Program};
pub(super) use torus::wrap;
