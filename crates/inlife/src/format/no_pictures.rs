//! Stands in for both `png` and `gif` without the cargo feature `pictures`, and refuses everything.

use super::{framing::Framed, layout::Layout, loaded::Loaded, request::Request, style::Style};
use crate::{Error, Result};

pub(super) const MAGIC: &[u8] = b"\x89PNG";

pub(super) mod gif {
    use super::{Result, Style, refusal};
    use crate::pattern::Pattern;

    pub fn check(_: &Pattern, _: &Style) -> Result<()> {
        Err(refusal())
    }

    pub fn write(_: &Pattern, _: &Style, _: impl Sized, _: impl Sized) -> Result<()> {
        Err(refusal())
    }
}

pub(super) fn check(_: &Framed, _: &Style, _: impl Sized) -> Result<()> {
    Err(refusal())
}

pub(super) fn layout(_: &Framed, _: &Style) -> Result<Layout> {
    Err(refusal())
}

pub(super) fn write(_: &Framed, _: &Style, _: impl Sized) -> Result<()> {
    Err(refusal())
}

pub(super) fn read(_: &[u8], _: Request) -> Result<Loaded> {
    Err(refusal())
}

fn refusal() -> Error {
    Error::Invalid("PNG and GIF need inlife's cargo feature `pictures`".into())
}
