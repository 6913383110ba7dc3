//! Reading and writing RLE, plaintext, Life 1.05, Life 1.06 and macrocell.

use crate::texts::{
    PATTERN_FORMATS, field_of_blocks, live, read, refusal, run, soup_rle, try_write, write,
};
use inlife::format::{self, Format};
use inlife::{BigInt, BigUint, Notes, Options, Pattern};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn size(pattern: &Pattern) -> (BigUint, BigUint) {
    pattern.bounding_box().map(|rect| (rect.width, rect.height)).unwrap()
}

#[test]
fn a_glider_reads_the_same_however_it_is_saved() {
    for text in [
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "x=3,y=3,rule=b3/s23\r\nbob$\r\n2bo$3o!\r\n",
        "\u{feff}#N Glider\rx = 3, y = 3\rbo$2bo$3o!",
        "\n\n   X = 3, Y = 3, Rule = Life\n  BO$2BO$3O!",
        "y = 3; x = 3\nb o $ 2 b o $ 3\no !",
        "x = 3, y = 3, rule = B3 / S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "x = 3, y = 3, rule = Conway's Life # the usual\nbo$2bo$3o",
        "rule = 23/3, x = 0, y = 0\nbo$\n#C a note\n02bo$3o5!\nx = 1, y = 1\no!",
        "My glider\nx = 3, y = 3\nx = 3, y = 3\nbo$2bo$3o!",
        "#Life is fine\n#r 23/3\nx = 3, y = 3\nbo$2bo$3o!",
        "#P 0 0\nx = 3, y = 3\nbo$2bo$3o!",
        "x = 1000000000000000000, y = 1000000000000000000\nbo$2bo$3o!",
        "bo$2bo$3o!",
        ".A$2.A$3A!",
        "bx$2by$ozo!",
        "x = 4, y = 3, rule = LifeHistory\nBAD$2.C$AEAB!",
        "x = 3, y = 3, rule = B3/S23Super\nXpA$2.W$OAG!",
        "!Name: Glider\n.O\n..O\nOOO\n",
        "\n! A glider\r\n.o. \r\n..o\r\nooo\r\n\r\n",
        "\t.*.\n\t..*\n\t***",
        ".#.\n..#\n###\n",
        "####\n# A glider\n#\n.O\n..O\nOOO\n",
        "#Life 1.05\n#N\n#P\n.*\n\n..*\n#P 0 2\n***\n",
        "#P 0 0\n.*\n..*\n***\n",
        "#Life 1.06\n2 2\n+1 0\n  2\t1\n0,2\n1 2\n1 2\n",
        "[M2] (golly 2.0)\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
        "[M2]\n#R LifeHistory\n1 0 0 2 1\n1 0 0 3 1\n1 1 0 5 0\n2 0 0 1 0\n2 2 3 0 0\n3 0 4 0 5\n",
    ] {
        assert_eq!(live(&read(text)), GLIDER, "{text}");
    }
}

#[test]
fn counts_are_read_in_full() {
    let blocks = read("2o$2o11$2o$2o!");
    assert_eq!((blocks.population(), size(&blocks)), (8_u8.into(), (2_u8.into(), 14_u8.into())));
    assert_eq!(live(&read("x = 1, y = 1\n300o!")), Vec::from_iter((0..300).map(|x| (x, 0))));
    assert_eq!(live(&read("oxy!")), [(0, 0), (1, 0), (2, 0)]);
    assert_eq!(read("x = 12, y = 1\n1\n2o!").population(), 12_u8.into());
    let wide = read("4294967297bo$o!");
    assert_eq!((wide.population(), size(&wide).0), (2_u8.into(), 4294967298_u64.into()));
    assert!(write(&wide, Format::Rle).ends_with("\n4294967297bo$o!\n"));
}

#[test]
fn runs_land_right_on_either_side_of_a_word() {
    for gap in [1, 2, 62, 63, 64, 65, 127, 128] {
        for length in [1, 2, 62, 63, 64, 65, 127, 128, 129, 200] {
            let wanted = (gap..gap + length).chain([gap + length + 1]).map(|x| (x, 0));
            assert_eq!(live(&read(&format!("{gap}b{length}obo!"))), Vec::from_iter(wanted));
        }
    }
}

#[test]
fn an_empty_line_is_a_dead_row_only_in_plaintext() {
    assert_eq!(live(&read("!\r\nO\r\n\nO\n")), [(0, 0), (0, 2)]);
    assert_eq!(live(&read("#Life 1.05\n#P 0 0\n*\n\n*\n")), [(0, 0), (0, 1)]);
}

#[test]
fn positions_and_generations_are_kept() {
    let blinker = run(read("#Life 1.06\n10 -20\n11 -20\n12 -20\n"), 1);
    assert_eq!(live(&blinker), [(11, -21), (11, -20), (11, -19)]);
    let saved = write(&run(read("#CXRLE Pos=5,6 Gen=7\n3o!"), 1), Format::Rle);
    assert_eq!(saved, "#CXRLE Pos=6,5 Gen=8\nx = 1, y = 3, rule = B3/S23\no$o$o!\n");
    assert_eq!(live(&read("#C first\n#CXRLE Pos=5,6\no!")), [(5, 6)]);
    assert_eq!(live(&read("[M2]\n*$\n")), [(-4, -3)]);
}

#[test]
fn every_format_keeps_everything() {
    let map = crate::soups::random_rule(3).to_string();
    let rules = ["B3/S23", "B36/S125", "B2-a/S12", "B03/S23", &map, "B3/S23:T200,150+7"];
    let others = ["B3/S23:P201,151", "B2/S34H:K200*+1,150", "B3/S23:T0,150", "B3/S23:P200,0"];
    let comments =
        ["One.", "", "  Indented", "Rule: B2/S", "Generation: 9", "Position: 1,2", "#R 1"];
    for (seed, rule) in rules.into_iter().chain(others).enumerate() {
        let mut pattern = read(&soup_rle(rule, (-97, -41), 170, 90, seed as u64));
        pattern.advance(seed as u64 % 3).unwrap();
        let (name, author) = (Some("Soupe à l'œil".into()), Some("A. N. Other".into()));
        *pattern.notes_mut() = Notes { name, author, comments: comments.map(String::from).into() };
        for format in PATTERN_FORMATS {
            let text = write(&pattern, format);
            let copy = format::read(text.as_bytes(), None).unwrap();
            assert_eq!((copy.style.format(), copy.lost), (format, None));
            let copy = copy.pattern;
            assert!(live(&copy) == live(&pattern), "{rule} as {format}");
            assert_eq!(copy.bounded_rule(), pattern.bounded_rule(), "{format}");
            assert_eq!(copy.generation(), pattern.generation(), "{format}");
            assert_eq!(copy.notes(), pattern.notes(), "{format}");
        }
    }
}

#[test]
fn empty_patterns_survive_every_format() {
    for rule in ["B3/S23", "B3/S23:T5,4", "B3/S23:T0,4"] {
        let empty = read(&format!("x = 0, y = 0, rule = {rule}\n!"));
        for format in PATTERN_FORMATS {
            let copy = read(&write(&empty, format));
            assert_eq!((live(&copy), copy.bounded_rule().to_string()), (vec![], rule.into()));
        }
    }
}

#[test]
fn a_glider_beyond_64_bits_survives_every_format() {
    let mut glider = read("bo$2bo$3o!");
    glider.advance_with(BigUint::from(1_u8) << 66, &Options::default()).unwrap();
    for format in PATTERN_FORMATS {
        let copy = read(&write(&glider, format));
        let rect = copy.bounding_box().unwrap();
        assert_eq!([rect.x, rect.y], [BigInt::from(1) << 64, BigInt::from(1) << 64], "{format}");
        assert!(write(&copy, Format::Rle).ends_with("\nbo$2bo$3o!\n"), "{format}");
    }
}

#[test]
fn written_lines_are_as_short_as_the_formats_ask() {
    let pattern = read(&soup_rle("B3/S23", (0, 0), 300, 20, 1));
    let rle = write(&pattern, Format::Rle);
    let whole = |line: &str| line.len() <= 70 && line.ends_with(['b', 'o', '$', '!']);
    assert!(rle.lines().skip(1).all(whole));
    assert!(write(&pattern, Format::Life105).lines().all(|line| line.len() <= 80));
}

#[test]
fn notes_stay_text() {
    let mut pattern = read("#C red\x1b[31m\no!\nThanks for reading");
    assert_eq!(pattern.notes().comments, ["red [31m", "Thanks for reading"]);
    pattern.notes_mut().name = Some("a\n3o!".into());
    pattern.notes_mut().comments = vec!["b\n5 5\r*\x07".into()];
    for format in PATTERN_FORMATS {
        let text = write(&pattern, format);
        assert!(!text.contains(['\r', '\x07']));
        assert_eq!(live(&read(&text)), [(0, 0)], "{format}");
    }
}

#[test]
fn marks_and_timelines_are_known_to_be_lost() {
    let lost = |text: &str| format::read(text.as_bytes(), None).unwrap().lost.unwrap();
    assert!(lost("x = 2, y = 1, rule = LifeHistory\nAB!").contains("marks"));
    assert!(lost("[M2]\n#FRAMES 2 0 1^0\n*$\n**$\n").contains("timeline"));
}

#[test]
fn bounded_patterns_are_placed_as_golly_places_them() {
    for (header, corner) in [
        ("x = 3, y = 1, rule = B3/S23:T10,8", (-1, 0)),
        ("x = 0, y = 0, rule = B3/S23:T10,8", (-5, -4)),
        ("x = 11, y = 1, rule = B3/S23:P10,8", (-5, -4)),
        ("x = 0, y = 0, rule = B3/S23:T0,7", (0, -3)),
        ("#CXRLE Pos=2,3\nx = 3, y = 1, rule = B3/S23:T10,8", (2, 3)),
    ] {
        assert_eq!(live(&read(&format!("{header}\n3o!")))[0], corner, "{header}");
    }
}

#[test]
fn a_macrocell_file_is_never_expanded() {
    let field = run(read(&field_of_blocks(40)), 1);
    assert_eq!(field.population(), BigUint::from(1_u8) << 76);
    assert_eq!(read(&write(&field, Format::Macrocell)).population(), field.population());
    for format in [Format::Rle, Format::Cells, Format::Life105, Format::Life106] {
        assert!(try_write(&field, format).unwrap_err().to_string().contains("macrocell"));
    }
    assert!(try_write(&read("o1000000$1000000bo!"), Format::Cells).is_err());
}

#[test]
fn bad_files_are_refused_with_the_place_and_the_cause() {
    let digits = "9".repeat(20_000);
    for (text, cause) in [
        ("x = 3, y = 3\nbo$2bo", "2:7: the file is cut short"),
        ("x = 3, y = 3\nbo$2bo$", "cut short"),
        ("x = 3, y = 3\nbo$2bo$3", "cut short"),
        ("#N Glider\n#C A sm", "cut short"),
        ("x = 3, y = 3\r\nbo$\r\n2b?o!", "3:3: expected b, o, $ or !, found \"?\""),
        ("x = -3, y = 3\no!", "1:5: expected a width"),
        ("x = 1, y = 1\n0o!", "2:1: expected a count"),
        ("9223372036854775808o!", "2^63"),
        ("9223372036854775807b2o!", "2^63"),
        ("9223372036854775807$$o!", "2^63"),
        ("9000000000000000000o!", "limit"),
        ("x = 5, y = 1, rule = B3/S23:T3,3\n5o!", "span 5x1, and do not fit on a grid of 3x3"),
        ("#CXRLE Pos=1,0\nx = 2, y = 1, rule = B3/S23:T3,3\n2o!", "beyond the grid of 3x3"),
        ("x = 2, y = 1, rule = /2/3\nAB!", "1:22: rule \"/2/3\": this is a Generations rule"),
        ("x = 2, y = 1, rule = WireWorld\nAB!", "WireWorld"),
        ("x = 2, y = 1, rule = LifeInvestigator\nAB!", "LifeInvestigator"),
        ("x = 2, y = 1\nAB!", "2:2: found a cell in state 2"),
        ("x = 3, y = 2, rule = LifeHistory\n2AF$2A!", "state 6"),
        (&format!("#CXRLE Gen={digits}\no!"), "at most 10000 digits"),
        ("!Rule: 23/3/3\nOO\n", "Generations"),
        ("!Name: Slip\n.O\n.0.\n", "3:2: expected a cell"),
        ("#MCell 4.00\n#L 2A\n", "MCell"),
        ("#Life 1.05\n#P 0 0\n*\n#P 5 5\n", "cut short"),
        ("#Life 1.06\n1 2\n3", "3:2: expected a y coordinate"),
        ("#Life 1.06\n1 2 3\n", "2:3: expected a y coordinate"),
        ("#Life 1.06\n0 0\n99999999999999999999 0\n", "2^63"),
        ("#B sq\n#P 0 0\n**\n**\n#E\n#I :sq 10 0\n", "1:1: this is an Xlife file"),
        ("#C Two guns\n#I gun.l\n#I gun.l 0 40 2 1 0\n", "2:1: this is an Xlife file"),
        ("#Life 1.05\n#P 0 0\n**\n#I block -5 5\n", "4:1: this is an Xlife file"),
        ("[M2]\n*$\n4 1 2 0 0\n", "3:1: node 2 is not defined"),
        ("[M2]\n*$\n5 1 0 0 0\n", "level 4"),
        ("[M2]\n*$\n**$\n4 0 0 0 2\n", "cut short"),
        ("[M2]\n*$\n4 1 1", "expected a level and four node numbers"),
        ("[M2]\n*********$\n", "2:9: this cell is beyond 8x8"),
        ("[M2]\n#R LifeHistory\n1 0 6 0 0\n", "state 6"),
        (&field_of_blocks(100_000), "2^"),
    ] {
        let message = refusal(text);
        assert!(message.contains(cause), "{text:.80}: {message}");
    }
}

#[test]
fn a_file_may_have_many_comments_but_not_millions() {
    let commented = |lines| "#C note\n".repeat(lines) + "x = 1, y = 1\no!";
    assert_eq!(read(&commented(100_000)).notes().comments.len(), 100_000);
    assert!(refusal(&commented(2_000_000)).contains("comment lines"));
}

#[test]
fn no_cut_or_slip_makes_a_reader_panic() {
    let mut pattern = read(&soup_rle("B36/S23:T20,20", (-3, -4), 6, 5, 1));
    pattern.notes_mut().name = Some("é".into());
    for format in PATTERN_FORMATS {
        let text = write(&run(pattern.try_clone().unwrap(), 1), format).into_bytes();
        for at in 0..text.len() {
            let slips = b"\n#9=-\xff".map(|slip| [&text[..at], &[slip], &text[at + 1..]].concat());
            for bytes in slips.iter().map(Vec::as_slice).chain([&text[..at]]) {
                if let Err(error) = format::read(bytes, Some(1 << 26)) {
                    assert_eq!(error.to_string().lines().count(), 1);
                }
            }
        }
    }
}

#[test]
fn a_small_file_that_asks_for_endless_work_is_refused_before_it_is_begun() {
    assert!(refusal(&("60000000o$".repeat(5000) + "!")).contains("memory limit"));
    assert_eq!(read(&("b5000o$".repeat(100) + "!")).population(), 500_000_u32.into());
    let points = |count| String::from_iter((0..count).map(|n: i64| format!("{} 0\n", n << 40)));
    let far_apart = format!("#Life 1.06\n{}", points(400_000));
    let read_within = format::read(far_apart.as_bytes(), Some(64 << 20));
    assert!(matches!(read_within, Err(inlife::Error::OutOfMemory { .. })));
    assert_eq!(read(&format!("#Life 1.06\n{}", points(1000))).population(), 1000_u32.into());
}

#[test]
fn a_second_pattern_after_an_rle_is_announced() {
    let warnings = |text: &str| format::read(text.as_bytes(), None).unwrap().warnings;
    for second in ["x = 2, y = 2\n2o$2o!", "2o$2o!"] {
        let text = format!("x = 3, y = 3\nbo$2bo$3o!\n#N Block\n{second}\n");
        assert_eq!(live(&read(&text)), GLIDER);
        assert_eq!(
            warnings(&text),
            ["4:1: a second pattern starts here, which is kept only as comments"]
        );
    }
    assert!(warnings("3o!\nEnjoy! It costs $5.").is_empty());
}

#[test]
fn plaintext_whose_comment_looks_like_a_row_reads_back() {
    let pattern = format::read(&b"#C ---\nx = 4, y = 1\n4o!"[..], None).unwrap().pattern;
    let file = format::to_bytes(&pattern, &Format::Cells.into(), &Options::default()).unwrap();
    let again = format::read(&file[..], None).unwrap().pattern;
    assert_eq!((&again, again.notes()), (&pattern, pattern.notes()));
}

#[test]
fn life_105_that_is_drawn_in_hashes_keeps_every_row() {
    for rows in [".#.\n..#\n###", "###\n#..\n.#.", ".*.\n..*\n***\n####"] {
        let text = format!("#Life 1.05\n######\n#P 0 0\n{rows}\n");
        let pattern = format::read(text.as_bytes(), None).unwrap().pattern;
        assert_eq!(pattern.population(), 5_u8.into(), "{rows:?}");
    }
}

#[test]
fn a_rule_under_the_key_rules_is_not_dropped() {
    let pattern = format::read(&b"x = 3, y = 1, rules = 23/36\n3o!"[..], None).unwrap().pattern;
    assert_eq!(pattern.rule().to_string(), "B36/S23");
}
