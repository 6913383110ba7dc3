//! Choosing an instruction set at run time, and compiling a piece of code for each.

use super::cpu::Cpu;
use crate::words::quoted;
use crate::{Error, Result};
use fearless_simd::Level;
use std::ffi::OsString;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

/// The environment variable that names the instruction set to use.
const VARIABLE: &str = "INLIFE_CPU";

/// An instruction set that this CPU has.
///
/// The default is the one that the environment variable `INLIFE_CPU` names, or else the fastest.
///
/// ```
/// for backend in inlife::Backend::available() {
///     println!("{backend}"); // avx512, avx2, sse2, neon, simd128 or portable
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Backend(pub(crate) InstructionSet);

#[derive(Clone, Copy, Debug)]
pub(crate) enum InstructionSet {
    #[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), not(feature = "emulated-avx512")))]
    Avx512(fearless_simd::Avx512),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    /// What every CPU of this architecture has.
    Baseline,
    #[cfg(feature = "emulated-avx512")]
    EmulatedAvx512,
}

impl Backend {
    /// Every instruction set that can run here, fastest first, whatever `INLIFE_CPU` says.
    pub fn available() -> Vec<Self> {
        Self::fastest_first().collect()
    }

    fn fastest_first() -> impl Iterator<Item = Self> {
        let _best = Level::new();
        let sets = [
            #[cfg(all(
                any(target_arch = "x86", target_arch = "x86_64"),
                not(feature = "emulated-avx512")
            ))]
            _best.as_avx512().map(InstructionSet::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            _best.as_avx2().map(InstructionSet::Avx2),
            Some(InstructionSet::Baseline),
            #[cfg(feature = "emulated-avx512")]
            Some(InstructionSet::EmulatedAvx512),
        ];
        sets.into_iter().flatten().map(Self)
    }

    fn fastest() -> Self {
        Self::fastest_first().next().expect("every CPU has its architecture's baseline")
    }

    /// The instruction set that `INLIFE_CPU` names, or the fastest if that is unset or empty.
    ///
    /// # Errors
    /// The name is unknown, or this CPU lacks that set. [`Backend::default`] then gives the fastest.
    pub fn from_env() -> Result<Self> {
        Self::from_variable(std::env::var_os(VARIABLE))
    }

    fn from_variable(value: Option<OsString>) -> Result<Self> {
        match value.filter(|name| !name.is_empty()) {
            Some(name) => (name.to_string_lossy().parse())
                .map_err(|error| Error::Invalid(format!("{VARIABLE}: {error}"))),
            None => Ok(Self::fastest()),
        }
    }

    fn name(self) -> &'static str {
        self.facts().0
    }

    /// The number of 64-bit words in one of its vectors.
    #[inline]
    pub(crate) fn lanes(self) -> usize {
        self.facts().1
    }

    #[inline]
    fn facts(self) -> (&'static str, usize) {
        fn of<C: Cpu>(_: C) -> (&'static str, usize) {
            (C::NAME, C::LANES)
        }
        with_cpu!(@each self, |cpu| of(cpu))
    }
}

impl Default for Backend {
    #[inline]
    fn default() -> Self {
        static CHOSEN: LazyLock<Backend> =
            LazyLock::new(|| Backend::from_env().unwrap_or_else(|_| Backend::fastest()));
        *CHOSEN
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let is_named = |backend: &Self| backend.name().eq_ignore_ascii_case(name.trim());
        Self::fastest_first().find(is_named).ok_or_else(|| {
            let names = Vec::from_iter(Self::fastest_first().map(Self::name)).join(", ");
            let name = quoted(name);
            Error::Invalid(format!(
                "expected an instruction set of this CPU ({names}), found {name}"
            ))
        })
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Runs `$body`, which is compiled once for each instruction set.
macro_rules! with_cpu {
    (@each $backend:expr, |$cpu:ident| $body:expr) => {{
        use $crate::kernel::backend::InstructionSet;
        match $backend.0 {
            #[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), not(feature = "emulated-avx512")))]
            InstructionSet::Avx512($cpu) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Avx2($cpu) => $body,
            InstructionSet::Baseline => {
                let $cpu = $crate::kernel::cpu::baseline();
                $body
            }
            #[cfg(feature = "emulated-avx512")]
            InstructionSet::EmulatedAvx512 => {
                let $cpu = $crate::kernel::cpu::EmulatedAvx512;
                $body
            }
        }
    }};
    ($backend:expr, |$cpu:ident| $body:expr) => {
        $crate::kernel::with_cpu!(@each $backend, |$cpu| {
            $crate::kernel::backend::call_on($cpu, #[inline(always)] || $body)
        })
    };
}
pub(crate) use with_cpu;

/// Runs `$body` on the instruction set of `$cpu`, in a function of its own. A hot loop then has all
/// the registers, where inlined it would share them with everything round it.
macro_rules! outlined {
    ($cpu:ident, $body:expr) => {
        $crate::kernel::backend::call_apart(
            $cpu,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use outlined;

#[inline(never)]
pub(crate) fn call_apart<C: Cpu, T>(cpu: C, body: impl FnOnce() -> T) -> T {
    call_on(cpu, body)
}

/// Runs `body`, which must be inlined, in a function that may use the instructions of `cpu`.
#[inline(always)]
pub(crate) fn call_on<C: Cpu, T>(cpu: C, body: impl FnOnce() -> T) -> T {
    fearless_simd::Simd::vectorize(
        cpu.simd(),
        #[inline(always)]
        || {
            // The compiler aligns the stack for a variable, but not for the registers that it spills.
            // A spill across two cache lines can cost a loop a third of its speed.
            let aligned = std::mem::MaybeUninit::<super::CacheLine>::uninit();
            std::hint::black_box(&aligned);
            body()
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variable_names_an_instruction_set_and_by_default_the_fastest() {
        let chosen =
            |value: Option<&str>| Backend::from_variable(value.map(Into::into)).map(Backend::name);
        for backend in Backend::available() {
            assert_eq!(chosen(Some(backend.name())).unwrap(), backend.name());
        }
        for unset in [None, Some("")] {
            assert_eq!(chosen(unset).unwrap(), Backend::available()[0].name());
        }
        assert!(chosen(Some("mmx")).is_err());
    }
}
