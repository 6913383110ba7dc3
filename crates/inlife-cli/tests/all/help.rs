//! The examples in `--help`, and completion in a shell.

use crate::shell::{Folder, wait_until};
use crate::terminal::Terminal;

/// The indented lines below a `heading` of some help.
fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let below = help.lines().skip_while(|line| *line != heading).skip(1);
    below.map_while(|line| line.strip_prefix("  ")).collect()
}

#[test]
fn every_subcommand_has_examples_that_run() {
    let overview = Folder::new().ok("inlife --help");
    let names = section(&overview, "Commands:").into_iter().filter_map(|it| it.split(' ').next());
    let names = Vec::from_iter(names.filter(|name| !["", "help"].contains(name)));
    assert!(names.len() >= 11, "{names:?}");
    for name in names.into_iter().chain([""]) {
        let folder = Folder::new();
        // These stand in for the user's solution and its interpreter.
        folder.ok("printf '#!/bin/sh\\nexec inlife run' | tee solution > python3; chmod +x *");
        let help = folder.ok(&format!("inlife {name} --help"));
        let mut examples = section(&help, "Examples:");
        assert!(examples.iter().all(|line| line.len() <= 78), "{help}");
        examples.retain(|line| !line.starts_with('#'));
        assert!(examples.iter().any(|line| line.contains(&format!("inlife {name}"))), "{help}");
        for line in examples {
            if line.contains("inlife view") {
                let terminal = Terminal::new(&folder, line);
                wait_until(|| terminal.screen().alternate_screen());
                terminal.press("q");
                terminal.expect_exit(0);
            } else {
                folder.ok(&format!("PATH=$PWD:$PATH; {line}"));
            }
        }
    }
}

#[test]
fn bash_completes_patterns_and_files_at_the_tab_key() {
    let folder = Folder::new();
    folder.ok("touch 'gl one.rle' 'two words.rle'; mkdir pulsars; touch pulsars/big.rle
        { inlife completions bash; echo 'inlife() { printf \"<%s>\" \"$@\"; echo; }'; } > rc
        echo 'PS1=ready:; unset HISTFILE' >> rc");
    let terminal = Terminal::new(&folder, "INPUTRC=/dev/null bash --rcfile rc -i");
    terminal.wait_for("ready:");
    for (keys, words) in [
        ("run gosp\t", "<run><gosper-gun>"),
        ("info -g 5 --json aco\tdieh\t", "<info><-g><5><--json><acorn><diehard>"),
        ("check board\tblin\t", "<check><board.json><blinker>"),
        ("view tw\t", "<view><two words.rle>"),
        ("census pulsars\tb\t", "<census><pulsars/big.rle>"),
        // Both a pattern and a file start so, and neither is chosen.
        ("run gl\t", "<run><gl>"),
        ("run --edges to\t", "<run><--edges><torus>"),
        ("run -o aco\t", "<run><-o><aco>"),
        ("random aco\t", "<random><aco>"),
    ] {
        terminal.press(&format!("inlife {keys}\n"));
        terminal.wait_for(words);
    }
    terminal.press("exit\n");
    terminal.expect_exit(0);
}

#[test]
fn the_scripts_for_zsh_and_fish_name_the_patterns() {
    let folder = Folder::new();
    // Four subcommands take one kind of input, and `check` takes two.
    assert_eq!(folder.ok("inlife completions zsh | grep -c 'gosper-gun.*_files'"), "6\n");
    folder.ok("inlife completions fish | grep 'run info census check view.*gosper-gun'");
}
