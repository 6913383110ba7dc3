//! The command, tested as a real process. One binary keeps linking short.

// Every test starts the command from a Unix shell.
#![cfg(unix)]

mod analysis;
mod commands;
mod cpu;
mod editor;
mod faults;
mod files;
mod framing;
mod gpu;
mod help;
mod info;
mod manual;
mod memory;
mod search;
mod shell;
mod terminal;
mod tester;
mod viewer;
