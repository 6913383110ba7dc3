//! The command, tested as a real process. One binary keeps linking short.

mod commands;
mod faults;
mod shell;
mod terminal;
mod viewer;
