//! Drawing, PNG and GIF. The files are decoded by other libraries than those that wrote them.

use inlife::format::{self, Format, Picture, Style};
use inlife::{BigInt, Board, Options, Pattern, Plane, Rule, Window};
use lodepng::ColorType;

/// Grey levels, a row each.
pub type Image = Vec<Vec<u8>>;

pub fn soup(width: usize, height: usize) -> Board {
    Board::random(width, height, 0.3, 5, None).unwrap()
}

pub fn glider() -> Pattern {
    let mut plane = Plane::new(Rule::LIFE);
    for (x, y) in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] {
        plane.set(x, y, true).unwrap();
    }
    plane.into()
}

pub fn scaled(scale: &str) -> Picture {
    Picture { scale: Some(scale.parse().unwrap()), ..Picture::default() }
}

fn file(pattern: &Pattern, format: Format, picture: Picture) -> inlife::Result<Vec<u8>> {
    let (mut bytes, style) = (Vec::new(), Style::from(format).with_picture(picture));
    format::write(pattern, &style, &mut bytes, &Options::default()).map(|()| bytes)
}

pub fn decode_png(file: &[u8]) -> Image {
    let image = lodepng::decode24(file).unwrap();
    image.buffer.chunks(image.width).map(|row| row.iter().map(|pixel| pixel.r).collect()).collect()
}

pub fn decode_gif(file: &[u8]) -> Vec<Image> {
    let frames = gift::Decoder::new(file).into_steps().map(|step| {
        let step = step.unwrap();
        let rows = step.raster().as_u8_slice().chunks(4 * step.raster().width() as usize);
        rows.map(|row| row.iter().step_by(4).copied().collect()).collect()
    });
    frames.collect()
}

pub fn image(
    width: usize,
    height: usize,
    scale: usize,
    alive: impl Fn(usize, usize) -> bool,
) -> Image {
    let pixel = |x, y| if alive(x / scale, y / scale) { 0 } else { 255 };
    (0..height * scale).map(|y| (0..width * scale).map(|x| pixel(x, y)).collect()).collect()
}

pub fn refusal(file: &[u8]) -> String {
    format::read(file, None).expect_err("a refusal").to_string()
}

#[test]
fn a_png_shows_the_cells_in_black_and_reads_back_as_the_same_board() {
    for (width, height, scale) in [(1, 1, 1), (7, 3, 16), (63, 5, 3), (64, 9, 2), (129, 70, 1)] {
        let (board, mut pattern) = (soup(width, height), Pattern::from(soup(width, height)));
        pattern.notes_mut().name = Some("Süppchen".into());
        pattern.notes_mut().comments = vec!["one".into(), "two".into()];
        let png = file(&pattern, Format::Png, scaled(&scale.to_string())).unwrap();
        assert_eq!(decode_png(&png), image(width, height, scale, |x, y| board.get(x, y)));
        let loaded = format::read(&png[..], None).unwrap();
        assert_eq!(loaded.pattern.as_board(), Some(&board));
        assert_eq!(loaded.pattern.notes(), pattern.notes());
        let mut again = Vec::new();
        format::write(&loaded.pattern, &loaded.style, &mut again, &Options::default()).unwrap();
        assert_eq!(again, png);
    }
}

#[test]
fn a_picture_has_a_sensible_size_however_large_the_pattern_is() {
    let mut far_flung = Plane::new(Rule::LIFE);
    far_flung.set(0, 0, true).unwrap();
    far_flung.set(BigInt::from(3) << 200, BigInt::from(1) << 196, true).unwrap();
    for (pattern, png_width, thumbnail_width) in [
        (Plane::new(Rule::LIFE).into(), 80, 81),
        (Board::new(0, 5).unwrap().into(), 16, 17),
        (glider(), 112, 113),
        (soup(100, 10).into(), 500, 501),
        (soup(8192, 2).into(), 8192, 512),
        (soup(9000, 2).into(), 1125, 563),
        (far_flung.into(), 1561, 409),
    ] {
        let png = file(&pattern, Format::Png, Picture::default()).unwrap();
        assert_eq!(decode_png(&png)[0].len(), png_width);
        assert_eq!(decode_png(&pattern.thumbnail().unwrap())[0].len(), thumbnail_width);
    }
    let too_large = file(&soup(9000, 9).into(), Format::Png, scaled("1000")).unwrap_err();
    assert!(too_large.to_string().contains("9000000x9000 pixels"));
}

#[test]
fn a_density_picture_is_darker_where_more_cells_live_and_is_refused_as_input() {
    let mut board = Board::new(256, 64).unwrap();
    board.set(64, 0, true);
    for y in 0..64 {
        board.edit_row(y, |words| words[2..].copy_from_slice(&[0x5555_5555, u64::MAX]));
    }
    let png = file(&board.into(), Format::Png, scaled("1/64")).unwrap();
    let [255, one_cell, quarter, 0] = decode_png(&png)[0][..] else { panic!() };
    assert!(200 > one_cell && one_cell > quarter && quarter > 0);
    assert!(refusal(&png).contains("densities at a scale of 1/64"));
}

#[test]
fn a_board_is_drawn_as_the_same_cells_on_the_plane_are() {
    let board = Board::random(300, 200, 0.02, 1, None).unwrap();
    // The plane's pixels start at row 1.
    let plane = Pattern::from(Plane::from_board(&board, 0.into(), 1.into()).unwrap());
    let board = Pattern::from(board);
    for zoom in 0..10 {
        for (x, y) in [(0, 0), (-9, -5), (70, 33), (299, 199), (5000, 0), (0, -50_000)] {
            let window = Window { x: x.into(), y: y.into(), zoom, width: 70, height: 20 };
            let shades = plane.draw(&Window { y: (y + 1).into(), ..window.clone() });
            assert_eq!(board.draw(&window), shades, "{window:?}");
        }
    }
    let distant = Window { x: (-1).into(), y: 0.into(), zoom: 500, width: 3, height: 1 };
    assert!(matches!(board.draw(&distant)[..], [0, 1..=200, 0]));
}

#[test]
fn any_black_and_white_png_is_a_grid() {
    let board = soup(70, 9);
    let greys = image(70, 9, 1, |x, y| board.get(x, y)).concat();
    let pixels = Vec::from_iter(greys.iter().map(|&grey| [grey, grey, grey, 255]));
    for (colour, depth) in [
        (ColorType::GREY, 1),
        (ColorType::GREY, 4),
        (ColorType::GREY, 16),
        (ColorType::GREY_ALPHA, 8),
        (ColorType::RGB, 8),
        (ColorType::RGBA, 8),
    ] {
        for interlace in [0, 1] {
            let mut encoder = lodepng::Encoder::new();
            encoder.set_auto_convert(false);
            encoder.info_png_mut().color = colour.to_color_mode(depth);
            encoder.info_png_mut().interlace_method = interlace;
            let png = encoder.encode(&pixels, 70, 9).unwrap();
            assert_eq!(format::read(&png[..], None).unwrap().pattern.as_board(), Some(&board));
        }
    }
    let on_glass = lodepng::encode32(&[[0u8, 0, 0, 255], [0, 0, 0, 0]], 2, 1).unwrap();
    assert_eq!(format::read(&on_glass[..], None).unwrap().pattern.population(), 1u8.into());
}

#[test]
fn a_png_that_is_not_plainly_cells_is_refused() {
    let grey = lodepng::encode24(&[[0u8; 3], [255; 3], [0; 3], [128; 3]], 2, 2).unwrap();
    assert_eq!(refusal(&grey), "row 1, column 1: expected a black or a white pixel");

    let mut retouched = lodepng::Encoder::new();
    retouched.set_text_compression(false);
    retouched.info_png_mut().add_text("inlife scale", "2").unwrap();
    let png = retouched.encode(&[[0u8, 0, 0, 255], [255; 4], [255; 4], [255; 4]], 2, 2).unwrap();
    assert!(refusal(&png).contains("not made of cells"));

    let whole = file(&glider(), Format::Png, Picture::default()).unwrap();
    (8..whole.len() - 4)
        .for_each(|length| assert!(refusal(&whole[..length]).contains("cut short")));
}

#[test]
fn a_gif_of_a_board_has_a_frame_for_each_generation_even_when_nothing_changes() {
    let mut board = soup(9, 7);
    let picture = Picture { generations: 80u8.into(), ..scaled("3") };
    let frames = decode_gif(&file(&soup(9, 7).into(), Format::Gif, picture).unwrap());
    assert_eq!((frames.len(), &frames[79]), (81, &frames[80]));
    for frame in frames {
        assert_eq!(frame, image(9, 7, 3, |x, y| board.get(x, y)));
        board.advance(1).unwrap();
    }
}

#[test]
fn a_gif_is_right_at_every_code_width_and_when_its_dictionary_fills() {
    let strips = (1..300).map(|width| (width, 1, 0.5));
    for (width, height, density) in
        strips.chain([(700, 500, 0.5), (900, 900, 0.01), (900, 900, 0.0)])
    {
        let board = Board::random(width, height, density, 3, None).unwrap();
        let expected = image(width, height, 1, |x, y| board.get(x, y));
        assert!(decode_gif(&file(&board.into(), Format::Gif, scaled("1")).unwrap()) == [expected]);
    }
}

#[test]
fn a_gif_of_the_plane_has_a_steady_frame_and_ends_at_the_last_generation() {
    let picture = Picture { generations: 20u8.into(), frame_step: Some(7u8.into()), ..scaled("2") };
    let frames = decode_gif(&file(&glider(), Format::Gif, picture).unwrap());
    let expected = [0, 7, 14, 20].map(|generations| {
        let mut pattern = glider();
        pattern.advance(generations).unwrap();
        image(12, 12, 2, |x, y| pattern.get(x as i64 - 2, y as i64 - 2))
    });
    assert_eq!(frames, expected);
}

#[test]
fn a_run_does_not_move_the_pixels_of_a_density_picture() {
    let blocks = format::read("2o4b2o$2o4b2o!".as_bytes(), None).unwrap().pattern;
    let picture = Picture { generations: 2u8.into(), ..scaled("1/4") };
    let frames = decode_gif(&file(&blocks, Format::Gif, picture).unwrap());
    assert_eq!(frames, vec![frames[0].clone(); 3]);
    let window = Window { x: 0.into(), y: 0.into(), zoom: 2, width: 2, height: 1 };
    assert_eq!(blocks.after(1).unwrap().draw(&window), blocks.draw(&window));
}

#[test]
fn a_long_run_makes_a_gif_of_few_frames_in_which_a_lone_glider_stays_visible() {
    let generations = 1_000_000_000u32.into();
    let picture = Picture { generations, ..scaled("1/16777216") };
    let frames = decode_gif(&file(&glider(), Format::Gif, picture.clone()).unwrap());
    assert_eq!(frames.len(), 501);
    assert!(frames.iter().all(|frame| frame.concat().iter().any(|&grey| grey < 200)));
    let endless = Picture { frame_step: Some(1u8.into()), ..picture };
    assert!(file(&glider(), Format::Gif, endless).unwrap_err().to_string().contains("frame step"));
}

#[test]
fn a_gif_needs_a_frame_step_and_a_frame_rate_above_zero() {
    let error = |picture| file(&glider(), Format::Gif, picture).unwrap_err().to_string();
    assert!(error(Picture { frame_step: Some(0u8.into()), ..scaled("2") }).contains("frame step"));
    for rate in [0.0, -5.0, f64::NAN] {
        assert!(error(Picture { frame_rate: Some(rate), ..scaled("2") }).contains("frame rate"));
    }
}

/// A PNG of one row of grey samples, in which `clear` is transparent.
fn grey_png(width: u32, depth: png::BitDepth, row: &[u8], clear: Option<u8>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, 1);
    encoder.set_depth(depth);
    if let Some(clear) = clear {
        encoder.set_trns(vec![0, clear]);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    file
}

fn row_of(file: &[u8], alive: &str) -> Vec<bool> {
    let options = format::ReadOptions { alive: Some(alive), ..Default::default() };
    let pattern = format::read_with(file, &options).unwrap().pattern;
    crate::soups::cells(pattern.as_board().unwrap()).remove(0)
}

#[test]
fn every_depth_of_png_has_the_same_black_white_and_clear() {
    use png::BitDepth::{Eight, One, Sixteen};
    for (depth, row) in [(One, &[0x40][..]), (Eight, &[0, 255]), (Sixteen, &[0, 0, 255, 255])] {
        assert_eq!(row_of(&grey_png(2, depth, row, None), "black"), [true, false]);
        assert_eq!(row_of(&grey_png(2, depth, row, None), "white"), [false, true]);
        assert_eq!(row_of(&grey_png(2, depth, row, Some(0)), "black"), [false, false]);
        assert_eq!(row_of(&grey_png(2, depth, row, Some(0)), "white"), [false, true]);
    }
    assert_eq!(row_of(&grey_png(2, One, &[0x40], Some(1)), "black"), [true, false]);
    for (depth, row) in [(Eight, &[0, 1][..]), (Sixteen, &[0, 0, 0, 1])] {
        assert!(refusal(&grey_png(2, depth, row, None)).contains("column 1: expected a black"));
    }
}

#[test]
fn a_png_in_which_white_is_alive_is_written_back_so() {
    let white = format::ReadOptions { alive: Some("white"), ..Default::default() };
    let file = grey_png(2, png::BitDepth::One, &[0x40], None);
    let (loaded, mut again) = (format::read_with(&file[..], &white).unwrap(), Vec::new());
    format::write(&loaded.pattern, &loaded.style, &mut again, &Options::default()).unwrap();
    assert_eq!(decode_png(&again), [[0, 255]]);
}

#[test]
fn a_png_of_a_cylinder_shows_only_its_live_cells() {
    let blinker = crate::texts::read("x = 3, y = 1, rule = B3/S23:T100000,0\n3o!");
    let png = file(&blinker, Format::Png, Picture::default()).unwrap();
    assert_eq!(decode_png(&png), image(7, 5, 16, |x, y| (2..5).contains(&x) && y == 2));
}
