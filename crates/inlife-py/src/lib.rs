//! `inlife._core`: the library as Python sees it. It converts arguments and errors, and no more.

mod algebra;
mod analysis;
mod arguments;
mod arrays;
mod cells;
mod errors;
mod lists;
mod pattern;
mod pictures;
mod running;
mod search;
mod step;
mod tester;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use super::analysis::{Verdict, WrongCell, classify_batch};
    #[pymodule_export]
    use super::arguments::count;
    #[pymodule_export]
    use super::pattern::{Pattern, builtin_patterns, load, loads};
    #[pymodule_export]
    use super::pictures::draw_contact_sheet;
    #[pymodule_export]
    use super::running::check_memory;
    #[pymodule_export]
    use super::search::{SearchResult, search, soup};
    #[pymodule_export]
    use super::step::{fill_populations, gpu_adapter, step};
    #[pymodule_export]
    use super::tester::test_runner;

    /// An instruction set that cannot be had is refused here, once for every function.
    #[pymodule_init]
    fn check_instruction_set(_module: &pyo3::Bound<pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        super::errors::OrRaise::or_raise(inlife::Backend::from_env().map(drop))
    }

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
