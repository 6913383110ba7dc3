//! NPY, PBM and gzip, and what all grid files have in common.

use inlife::format::{self, Format, Loaded, Style};
use inlife::{Board, Options, Pattern};
use std::io::Write;

pub const GLIDER: &str = "010/001/111/000";

pub fn read(bytes: impl AsRef<[u8]>) -> Loaded {
    let text = String::from_utf8_lossy(bytes.as_ref());
    format::read(bytes.as_ref(), None).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

pub fn cells(bytes: impl AsRef<[u8]>) -> String {
    let pattern = read(bytes).pattern;
    let board = pattern.as_board().unwrap();
    let row =
        |y| String::from_iter((0..board.width()).map(|x| if board.get(x, y) { '1' } else { '0' }));
    Vec::from_iter((0..board.height()).map(row)).join("/")
}

pub fn refusal(bytes: impl AsRef<[u8]>) -> String {
    match format::read(bytes.as_ref(), Some(4 << 20)) {
        Ok(_) => panic!("{:?} was accepted", String::from_utf8_lossy(bytes.as_ref())),
        Err(error) => error.to_string(),
    }
}

pub fn written(pattern: &Pattern, style: &Style) -> Vec<u8> {
    let mut bytes = Vec::new();
    format::write(pattern, style, &mut bytes, &Options::default()).unwrap();
    bytes
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn npy(dtype: &str, fortran_order: &str, shape: &str, numbers: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{dtype}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), numbers].concat()
}

#[test]
fn every_grid_style_round_trips_on_both_sides_of_each_word_and_piece() {
    let dtypes = [("|b1", 1), ("<i2", 2), (">u4", 4), ("<f2", 2), (">f8", 8)];
    let arrays = dtypes.iter().flat_map(|&(dtype, size)| {
        ["False", "True"].map(|order| npy(dtype, order, "(1, 1)", &vec![0; size]))
    });
    let texts =
        ["[[0,1]]", "[[0, 1]]", "0,1", "01", "0.0 1.0", "false,true", "P1 1 1 0", "P4 1 1 \0"];
    let samples = Vec::from_iter(arrays.chain(texts.map(Vec::from)));
    for (width, height) in [(1, 1), (7, 3), (63, 65), (64, 64), (65, 63), (200, 130), (65_537, 2)] {
        let pattern = Pattern::from(Board::random(width, height, 0.5, 7, None).unwrap());
        for sample in &samples {
            let bytes = written(&pattern, &read(sample).style);
            assert_eq!(read(bytes).pattern.as_board(), pattern.as_board(), "{sample:?}");
        }
    }
}

#[test]
fn npy_and_pbm_have_the_published_byte_layouts() {
    let by_rows = [0, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0];
    let by_columns = [0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0];
    let floats = Vec::from_iter(by_rows.iter().flat_map(|&cell| f32::from(cell).to_be_bytes()));
    for file in [
        npy("|u1", "False", "(4, 3)", &by_rows),
        npy("|b1", "True", "(4, 3)", &by_columns),
        npy(">f4", "False", "(4, 3)", &floats),
        b"P4\n# a glider\n3 4\n\x40\x20\xE0\x00".into(),
        b"P1\n# a glider\n3 4\n010\n001\n111\n000\n".into(),
    ] {
        assert_eq!(cells(&file), GLIDER);
        let Loaded { pattern, style, .. } = read(&file);
        assert_eq!(written(&pattern, &style), file);
    }
    assert_eq!(cells(b"P4 3 2 \x5F\x3F"), "010/001", "the bits that pad a row mean nothing");
}

#[test]
fn a_faulty_binary_grid_is_refused_with_its_cause() {
    for (file, expected) in [
        (npy("|u1", "False", "(2, 2)", &[0, 1, 255, 0]), "row 1, column 0"),
        (npy("|u1", "True", "(2, 2)", &[0, 1, 2, 0]), "row 0, column 1"),
        (npy("|u1", "False", "(2, 2)", &[0, 1, 1]), "cut short in row 1"),
        (npy("|u1", "False", "(1, 2)", &[0, 1, 1]), "more data"),
        (npy("|u1", "False", "(1, 1, 2)", &[0, 1]), "shape (1, 1, 2)"),
        (npy("|O", "False", "(1, 1)", &[0]), "dtype"),
        (npy("|u1", "False", "(1000000000, 1000000000)", &[]), "memory limit"),
        (npy("|u1", "False", "(1000000000000000000, 0)", &[]), "header claims"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff".into(), "length"),
        (b"P4 1000000000 1000000000 ".into(), "memory limit"),
        (b"P4 99999999999999999999999 1 ".into(), "expected the width"),
        (b"P4 8 2 \xff".into(), "cut short in row 1"),
        (b"P1 2 2 0 1 1".into(), "cut short in row 1"),
        (b"P1 2 2 0 1 1 2".into(), "row 1, column 1"),
        (b"P1 2 1 0 1 1".into(), "more data"),
        (b"P5 1 1 255 \0".into(), "grey"),
        (b"PK\x03\x04".into(), "zip"),
        (b"\x7fELF\0\0".into(), "binary"),
    ] {
        let message = refusal(&file);
        assert!(message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn no_beginning_of_a_json_npy_pbm_or_gzip_file_passes_for_a_grid() {
    let pattern = Pattern::from(Board::random(9, 4, 0.5, 1, None).unwrap());
    for format in [Format::Json, Format::Npy, Format::Pbm] {
        let file = written(&pattern, &format.into());
        let packed = gzipped(&file);
        assert_eq!(read(&packed).pattern.as_board(), pattern.as_board());
        for whole in [file.trim_ascii_end(), &packed] {
            (0..whole.len()).for_each(|length| assert!(!refusal(&whole[..length]).is_empty()));
        }
    }
}

#[test]
fn a_gzip_bomb_is_refused_within_the_memory_limit() {
    for (start, filling) in
        [("", "0"), ("", "\n"), ("", "["), ("", "\0"), ("P1 1 1 ", " "), ("P4 8 1 ", " ")]
    {
        // Gzip files may be joined end to end: this one unpacks to 4 GiB.
        let bomb =
            [gzipped(start.as_bytes()), gzipped(filling.repeat(4 << 20).as_bytes()).repeat(1024)];
        let message = refusal(bomb.concat());
        assert!(
            ["memory limit", "binary", "too long", "more data"]
                .iter()
                .any(|it| message.contains(it)),
            "{message}"
        );
    }
}

#[test]
fn the_output_format_is_the_flag_else_the_extension_else_the_inputs() {
    let Loaded { pattern, style, .. } = read("A title\n0; 1\n");
    for (format, name, expected) in [
        (Some(Format::Csv), "out.json", "0,1\n"),
        (None, "out.JSON", "[[0,1]]\n"),
        (None, "out.txt", "0 1\n"),
        (None, "out.tsv", "0\t1\n"),
        (None, "out.csv", "0;1\n"),
        (None, "json", "0;1\n"),
    ] {
        let style = style.for_output(format, Some(name.as_ref()));
        assert_eq!(written(&pattern, &style), expected.as_bytes(), "{name}");
    }
    let packed = written(&pattern, &style.for_output(None, Some("out.json.gz".as_ref())));
    let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..]));
    assert_eq!(unpacked.unwrap(), "[[0,1]]\n");
}

#[test]
fn a_save_that_is_stopped_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.csv");
    std::fs::write(&path, "old").unwrap();
    let stop =
        Options { progress: Some(&|_| std::ops::ControlFlow::Break(())), ..Options::default() };
    let saved = format::save(&read("01").pattern, &Format::Csv.into(), &path, &stop);
    assert!(matches!(saved, Err(inlife::Error::Interrupted)));
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn text_that_would_outgrow_the_memory_limit_is_refused_before_it_is_read() {
    assert!(refusal("P1 9000 9000 0").contains("memory limit"));
    assert!(refusal(vec![0xFF; 2 << 20]).contains("memory limit"));
    assert!(refusal("P1 1000 1000 ".to_owned() + &"#\n".repeat(100_000)).contains("memory limit"));
}

#[test]
fn what_other_programs_add_to_gzip_pbm_and_npy_is_read() {
    let by_rows = [0, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0];
    let halves = [gzipped(b"010\n001\n"), gzipped(b"111\n000\n")];
    for file in [
        [&halves[0][..], &halves[1], &[0; 10_000]].concat(),
        b"P1 3 4 0 1 0 0 0 1 # half way\n1 1 1 0 0 0".into(),
        b"P1\r# a glider\r3 4\r010 # top\r001\r111\r000\r".into(),
        b"P4\r\n# a glider\r\n3 4# no more\r\n\x40\x20\xE0\x00".into(),
        npy("?", "False", "(4, 3)", &by_rows),
        npy("B", "False", "(4, 3)", &by_rows),
        npy(">h", "False", "(4, 3)", by_rows.map(|cell| [0, cell]).as_flattened()),
    ] {
        assert_eq!(cells(&file), GLIDER);
    }
    assert!(refusal([&halves[0][..], b"\0\0junk, and more"].concat()).contains("damaged"));
}

#[test]
fn a_pbm_in_which_white_is_alive_is_read_and_written_so() {
    let white = format::ReadOptions { alive: Some("White"), ..Default::default() };
    for file in [&b"P1\n3 4\n101\n110\n000\n111\n"[..], b"P4\n3 4\n\xBF\xDF\x1F\xFF"] {
        let Loaded { pattern, style, warnings, .. } = format::read_with(file, &white).unwrap();
        assert_eq!(pattern.as_board(), read(GLIDER.replace('/', "\n")).pattern.as_board());
        assert_eq!((&*written(&pattern, &style), warnings), (file, vec![]));
    }
    let symbol = format::ReadOptions { alive: Some("0"), ..white };
    let refusal = format::read_with(&b"P1 1 1 0"[..], &symbol).err().unwrap();
    assert!(refusal.to_string().contains("black or white"));
}

#[test]
fn the_text_around_the_cells_counts_against_the_memory_limit() {
    const LIMIT: usize = 16 << 20;
    let names = Vec::from_iter((0..500_000).map(|column| format!("c{column}"))).join(",");
    let mut commented = crate::texts::read("01\n10\n");
    commented.notes_mut().comments = vec![String::new(); 1 << 20];
    let png = format::to_bytes(&commented, &Format::Png.into(), &Default::default()).unwrap();
    let files: [(&str, Vec<u8>); 5] = [
        ("comments", ("#\n".repeat(1 << 20) + "0,1\n1,0\n").into()),
        ("gaps", "01\n#\n".repeat(600_000).into()),
        ("empty lines", format!("[[0,{}1]]", "\n".repeat(2 << 20)).into()),
        ("names", format!("{names}\n{}1\n", "0,".repeat(499_999)).into()),
        ("picture", png.to_vec()),
    ];
    for (name, file) in &files {
        let heap = allocation_counter::measure(|| match format::read(&file[..], Some(LIMIT)) {
            Ok(_) | Err(inlife::Error::OutOfMemory { .. }) => {}
            Err(error) => panic!("{name}: {error}"),
        });
        assert!(heap.bytes_max < LIMIT as u64, "{name}: {}", heap.bytes_max);
    }
}

#[test]
fn a_very_long_gap_between_cells_is_not_written_back() {
    let text = format!("[[0,{}1]]", " ".repeat(2000));
    let loaded = format::read(text.as_bytes(), None).unwrap();
    let write = |style: &_| format::to_bytes(&loaded.pattern, style, &Default::default());
    assert!(write(&loaded.style).err().unwrap().to_string().contains("its gap"));
    assert_eq!(&*write(&loaded.style.for_output(None, None)).unwrap(), b"[[0,1]]\n");
}
