//! The library's layers import only from earlier ones, as `docs/architecture.md` says.

use std::fs;
use std::path::Path;

/// Any layer may use the root's `Error` and `Result`.
const LAYERS: [&str; 16] = [
    "words",
    "error",
    "geometry",
    "rule",
    "reference",
    "kernel",
    "run",
    "board",
    "array",
    "plane",
    "pattern",
    "analysis",
    "search",
    "format",
    "builtin",
    "tester",
];

fn check(path: &Path, allowed: &[&str]) {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .for_each(|entry| check(&entry.unwrap().path(), allowed));
    }
    let source = fs::read_to_string(path).unwrap();
    for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
        for used in line.split("crate::").skip(1) {
            let names = match used.strip_prefix('{') {
                Some(list) => Vec::from_iter(list.split('}').next().unwrap().split(", ")),
                None => vec![used],
            };
            for name in names.iter().flat_map(|it| it.split(|c: char| !c.is_alphabetic()).next()) {
                let is_allowed = allowed.contains(&name) || ["Error", "Result"].contains(&name);
                assert!(is_allowed, "{}: {line}", path.display());
            }
        }
    }
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in fs::read_dir(source).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name != "lib" {
            let height = LAYERS.iter().position(|layer| *layer == name).expect(name);
            check(&path, &LAYERS[..=height]);
        }
    }
}
