//! Stands in for both `png` and `gif` without the cargo feature `pictures`, and refuses everything.

use super::picture::{Picture, Scale};
use super::{loaded::Loaded, request::Request};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::{Error, Result};

pub(super) const MAGIC: &[u8] = b"\x89PNG";

pub(super) fn check(_: &Pattern, _: &Picture) -> Result<()> {
    Err(refusal())
}

pub(super) fn plan(_: &Pattern, _: &Picture) -> Result<(Rect, Scale)> {
    Err(refusal())
}

pub(super) fn write(_: &Pattern, _: &Picture, _: impl Sized, _: impl Sized) -> Result<()> {
    Err(refusal())
}

pub(super) fn read(_: &[u8], _: Request) -> Result<Loaded> {
    Err(refusal())
}

fn refusal() -> Error {
    Error::Invalid("PNG and GIF need inlife's cargo feature `pictures`".into())
}
