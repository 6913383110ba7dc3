//! Tells the code when it is built without optimisation.
//!
//! The kernel is force-inlined. Unoptimised, every inlined call keeps stack slots of its own, and a
//! frame grows to megabytes. So then the busiest functions, marked `cfg_attr(optimised, …)`, stay calls.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
