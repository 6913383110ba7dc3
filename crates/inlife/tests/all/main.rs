//! The integration tests, in one binary to keep linking short.

mod rules;
