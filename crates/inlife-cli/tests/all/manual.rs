//! Each `console` example in the README and the manual prints what it says.

use crate::shell::Folder;
use std::path::Path;

#[test]
fn the_examples_in_the_docs_are_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in
        pages.chain([root.join("README.md")]).filter(|page| page.extension().unwrap() == "md")
    {
        let (text, folder) = (std::fs::read_to_string(&page).unwrap(), Folder::new());
        for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap())
        {
            for example in block.split("\n$ ").skip(1) {
                let (line, wanted) = example.split_once('\n').unwrap_or((example, ""));
                let line = line.replace("cargo run --release --", "inlife");
                let output = folder.command(&format!("exec 2>&1; {line}")).output().unwrap();
                let found = String::from_utf8(output.stdout).unwrap();
                assert_eq!(found.trim_end(), wanted.trim_end(), "{}: {line}", page.display());
                commands += 1;
            }
        }
    }
    assert!(commands >= 10);
}
