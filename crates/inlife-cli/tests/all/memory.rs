//! The memory limit, against the resident memory that the system measures.

use crate::shell::Folder;
use std::io::Read;
use std::process::Stdio;
use wait4::Wait4;

/// What the program's code, stacks and small allocations may take beyond the limit. The manual promises
/// 16 MiB for a release build. A debug build takes about 6 MiB more on the same jobs.
const ALLOWANCE_MIB: u64 = if cfg!(debug_assertions) { 16 + 6 } else { 16 };

/// Runs `inlife` within a limit, and says whether it succeeded. If not, the limit must be why.
#[track_caller]
fn succeeds_within(folder: &Folder, arguments: &str, limit_mib: u64) -> bool {
    let line = format!("exec inlife {arguments} --max-memory {limit_mib}M");
    let mut command = folder.command(&line);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut errors = String::new();
    child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
    let ended = child.wait4().unwrap();
    let peak_mib = ended.rusage.maxrss >> 20;
    assert!(peak_mib > 0 && peak_mib < limit_mib + ALLOWANCE_MIB, "{line}: {peak_mib} MiB");
    let is_refused = ended.status.code() == Some(2) && errors.contains("(see --max-memory)");
    assert!(is_refused || ended.status.success(), "{line}: {}: {errors}", ended.status);
    assert!(!folder.names().iter().any(|name| name.starts_with(".inlife-")), "{line}");
    !is_refused
}

/// Each job must be refused within its first limit, if that is not 0, and done within its second.
#[track_caller]
fn check(setup: &str, jobs: &[(&str, u64, u64)]) {
    let folder = Folder::new();
    folder.ok(setup);
    for &(arguments, too_little, enough) in jobs {
        assert!(too_little == 0 || !succeeds_within(&folder, arguments, too_little), "{arguments}");
        assert!(enough == 0 || succeeds_within(&folder, arguments, enough), "{arguments}");
    }
}

#[test]
fn a_board_of_17_mib_is_run_or_refused_within_the_limit() {
    check(
        "inlife random 12000x12000 --seed 1 -o s.pbm",
        &[
            ("run s.pbm -g 0 -o o.pbm", 16, 18),
            ("run s.pbm -g 10 --threads 16 -o o.pbm", 0, 19),
            ("run s.pbm -g 2 -r B3/S23:K12000*,12000", 0, 19),
            ("run s.pbm -g 0 --size 12001x12001", 20, 36),
            ("run s.pbm -g 0 -o o.mc", 60, 0),
            ("info s.pbm --edges infinite", 20, 48),
            ("info s.pbm --edges infinite -g 8", 48, 0),
            ("check s.pbm s.pbm -g 0", 40, 100),
            ("info s.pbm --classify --limit 2", 40, 0),
            ("run s.pbm -g 0 -o o.png --scale 1/2", 100, 0),
            ("run s.pbm -g 1 -o o.gif", 20, 60),
        ],
    );
}

#[test]
fn files_are_read_or_refused_within_the_limit() {
    check(
        "inlife random 4000x4000 --seed 1 -o s.csv; inlife run s.csv -g 0 -o s.mc
         inlife random 3000000x4 --density 0.1 --seed 1 | inlife run -g 0 --edges infinite -o wide.rle
         yes '#C' | head -1000000 > notes.rle || true; echo 'x=1,y=1 o!' >> notes.rle",
        &[
            ("info s.csv", 24, 48),
            ("info s.mc", 8, 40),
            ("info wide.rle", 12, 80),
            ("run wide.rle -g 0 --format life105", 48, 0),
            ("info notes.rle", 8, 0),
        ],
    );
}

#[test]
fn each_engine_of_the_plane_stays_within_the_limit() {
    check(
        "inlife random 1000x1000 --seed 1 | inlife run -g 0 --edges infinite -o s.rle",
        &[
            ("run s.rle -g 512 --engine hashlife -o o.mc", 0, 16),
            ("info s.rle -g 1e6 -r B2/S --engine hashlife", 4, 0),
            ("info s.rle -g 1e6 -r B2/S --engine tiles", 8, 0),
            ("info s.rle -g 1e6 -r B2/S", 4, 0),
        ],
    );
}

#[test]
fn a_system_that_refuses_memory_gives_an_error_and_no_draft() {
    let folder = Folder::new();
    folder.ok("inlife random 12000x12000 --seed 1 -o s.pbm");
    folder.refuses("ulimit -v 150000; inlife run s.pbm -g 0 -o o.mc --max-memory 9G", "no room");
    assert_eq!(folder.names(), ["board.json", "s.pbm"]);
}
