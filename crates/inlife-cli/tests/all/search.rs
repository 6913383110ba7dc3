//! `inlife census`, `search` and `soup`.

use crate::shell::Folder;
use serde_json::Value;

fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.ok(line)).unwrap()
}

#[test]
fn a_census_lists_the_objects() {
    let folder = Folder::new();
    assert!(
        folder
            .ok("inlife census acorn --json")
            .starts_with(r#"{"settles_at":5206,"objects":{"xp2_7":41,"xs4_33":34,"#)
    );
    assert!(folder.ok("inlife census gosper-gun").contains("grows for ever"));
    folder.refuses("inlife census acorn --limit 100", "does not settle within 100");
}

#[test]
fn a_sample_soup_leaves_its_object() {
    let folder = Folder::new();
    let found = json(&folder, "inlife search --soups 0 --json");
    let seed = found["seed"].as_str().unwrap();
    assert!(seed.len() == 14 && seed.starts_with("k_") && found["soups"] == 0);
    let found = json(&folder, "inlife search --soups 50 --seed test --symmetry d2_+1 --json");
    let (code, soups) = found["samples"].as_object().unwrap().iter().next_back().unwrap();
    let census = json(
        &folder,
        &format!("inlife soup test {} --symmetry D2_+1 | inlife census --json", soups[0]),
    );
    assert!(census["objects"][code].as_u64() >= Some(1), "{code}: {census}");
}

#[test]
fn a_haul_file_has_apgsearchs_layout() {
    let folder = Folder::new();
    let found = json(&folder, "inlife search --soups 30 --seed abc --first 5 --json -o haul.txt");
    let haul = folder.ok("cat haul.txt");
    let parts = Vec::from_iter(haul.split("\n\n"));
    let objects = found["objects"].as_object().unwrap();
    let total: u64 = objects.values().map(|count| count.as_u64().unwrap()).sum();
    let heading = format!(
        "@MD5 900150983cd24fb0d6963f7d28e17f72\n@ROOT abc\n@RULE b3s23\n@SYMMETRY C1\n@NUM_SOUPS 30\n@NUM_OBJECTS {total}"
    );
    assert!(parts[0].starts_with("@VERSION ") && parts[0].ends_with(&heading), "{haul}");
    let table = String::from_iter(objects.iter().map(|(code, count)| format!("\n{code} {count}")));
    assert_eq!(parts[1], format!("@CENSUS TABLE{table}"));
    assert!(
        parts[2].starts_with("@SAMPLE_SOUPIDS\n") && parts[2].lines().count() == 1 + objects.len()
    );

    folder.ok("inlife search --soups 30 --seed abc --first 5 -o haul.txt.gz");
    assert_eq!(folder.ok("gzip -dc haul.txt.gz"), haul);

    folder.refuses("inlife search --soups 30 --max-memory 100K -o haul.txt", "memory limit");
    assert_eq!(folder.read("haul.txt"), haul);
    folder.refuses("inlife search --soups 1e15 -o missing/haul.txt", "missing/haul.txt");
    folder.refuses("inlife search --soups 5 -r B03/S23", "empty space");
    folder.refuses("inlife search --soups 5 --symmetry C3", "D8_1");
    folder.refuses("inlife search --soups 5 --first 5", "--seed");
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_the_soups_so_far() {
    let folder = Folder::new();
    let line = "timeout --preserve-status -s INT 2 inlife search --soups 1e15 --seed test --json -o haul.txt > out.json 2> errors || echo $?";
    assert_eq!(folder.ok(line), "130\n");
    let stopped = json(&folder, "cat out.json");
    let soups = stopped["soups"].as_u64().unwrap();
    let rest = format!(
        "inlife search --seed=test --first {soups} --soups {} --symmetry C1 -r B3/S23 --json -o haul.txt.from-{soups}\n",
        10_u64.pow(15) - soups
    );
    assert!(soups > 0 && folder.ok("cat errors").ends_with(&rest));
    assert!(folder.ok("cat haul.txt").contains(&format!("@NUM_SOUPS {soups}\n")));
    assert_eq!(
        json(&folder, &format!("inlife search --soups {soups} --seed test --json")),
        stopped
    );
}
