//! Lets plain cargo link the extension module on macOS, as maturin would.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
