//! Margins, grid lines and contact sheets.

use crate::pictures::{Image, decode_gif, decode_png, glider, image, refusal, scaled, soup};
use inlife::format::{self, Format, GridLines, Picture, Style};
use inlife::{Board, Options, Pattern, Plane, Scale};

const LINE: u8 = 215;

fn file(pattern: &Pattern, style: &Style) -> inlife::Result<Vec<u8>> {
    format::to_bytes(pattern, style, &Options::default()).map(|file| file.to_vec())
}

fn laid_out(board: &Board, scale: usize, margin: usize, has_lines: bool) -> Image {
    let inside = |at: usize, side| at.checked_sub(margin).filter(|&at| at < side);
    let cell = |x, y| inside(x, board.width()).zip(inside(y, board.height()));
    let (width, height) = (board.width() + 2 * margin, board.height() + 2 * margin);
    let mut rows =
        image(width, height, scale, |x, y| cell(x, y).is_some_and(|(x, y)| board.get(x, y)));
    if has_lines {
        for row in &mut rows {
            row.push(LINE);
            row.iter_mut().step_by(scale).for_each(|pixel| *pixel = LINE);
        }
        rows.push(rows[0].clone());
        rows.iter_mut().step_by(scale).for_each(|row| row.fill(LINE));
    }
    rows
}

#[test]
fn a_png_reads_back_as_the_same_board_whatever_its_margin_lines_and_scale() {
    for (width, height) in [(1, 1), (7, 3), (64, 5), (131, 2)] {
        for (scale, margin) in [(1, 0), (1, 3), (1, 70), (3, 1), (4, 0), (4, 65), (9, 2)] {
            for lines in [GridLines::Off, GridLines::Auto] {
                let (board, picture) = (soup(width, height), scaled(&scale.to_string()));
                let style = Style::from(Format::Png).with_picture(picture).with_grid_lines(lines);
                let png = file(&board.clone().into(), &style.with_margin(margin as u32)).unwrap();
                let has_lines = lines == GridLines::Auto && scale >= 4;
                assert!(decode_png(&png) == laid_out(&board, scale, margin, has_lines));
                let loaded = format::read(&png[..], None).unwrap();
                assert_eq!((loaded.pattern.as_board(), loaded.lost), (Some(&board), None));
                assert!(file(&loaded.pattern, &loaded.style).unwrap() == png);
            }
        }
    }
}

#[test]
fn the_usual_margin_is_not_read_back_and_never_costs_a_picture_its_cells() {
    let expected = glider().to_grid(None).unwrap().clone();
    let png = file(&glider(), &Format::Png.into()).unwrap();
    assert_eq!(decode_png(&png), laid_out(&expected, 16, 2, false));
    for png in [png, glider().thumbnail().unwrap()] {
        assert_eq!(format::read(&png[..], None).unwrap().pattern.as_board(), Some(&expected));
    }
    // These are the longest that are whole by default, and the longest of all.
    for (length, picture) in [(2048, Picture::default()), (1_000_000, scaled("1"))] {
        let ends = Pattern::from_cells([(0, 0), (length - 1, 0)]).unwrap();
        let png = file(&ends, &Style::from(Format::Png).with_picture(picture)).unwrap();
        assert_eq!(
            format::read(&png[..], None).unwrap().pattern.as_board().unwrap().width(),
            length
        );
    }
}

#[test]
fn a_png_that_is_not_laid_out_as_it_says_is_refused() {
    for (scale, key, value, cause) in [
        ("1", "inlife margin", "1", "no empty margin of 1 cells"),
        ("1", "inlife margin", "4000000000", "no empty margin"),
        ("1", "inlife margin", "-1", "expected a margin"),
        ("1", "inlife grid", "1", "not made of cells"),
        ("4", "inlife grid", "1", "not made of cells"),
        ("2", "inlife grid", "2", "not made of cells"),
    ] {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, 3, 3);
        encoder.add_text_chunk("inlife scale".into(), scale.into()).unwrap();
        encoder.add_text_chunk(key.into(), value.into()).unwrap();
        encoder.write_header().unwrap().write_image_data(&[0; 9]).unwrap();
        assert!(refusal(&png).contains(cause), "{key} {value}: {}", refusal(&png));
    }
}

#[test]
fn grid_lines_get_the_room_that_they_need() {
    let lined = Style::from(Format::Png).with_grid_lines(GridLines::On);
    let board = soup(300, 2);
    assert!(
        decode_png(&file(&board.clone().into(), &lined).unwrap()) == laid_out(&board, 4, 0, true)
    );
    for scale in ["3", "1/2"] {
        let error = file(&glider(), &lined.clone().with_picture(scaled(scale))).unwrap_err();
        assert!(error.to_string().contains("a scale of 4 or more"));
    }
    let far_flung = Pattern::from_cells([(0, 0), (100_000, 0)]).unwrap();
    assert_eq!(file(&far_flung, &lined).unwrap(), file(&far_flung, &Format::Png.into()).unwrap());
}

#[test]
fn every_frame_of_a_gif_has_its_margin_and_lines() {
    let mut board = soup(9, 7);
    let picture = Picture { generations: 30_u8.into(), ..scaled("5") };
    let style = Style::from(Format::Gif).with_picture(picture).with_grid_lines(GridLines::On);
    for margin in [0, 2] {
        let gif = file(&board.clone().into(), &style.clone().with_margin(margin)).unwrap();
        for frame in decode_gif(&gif) {
            assert!(frame == laid_out(&board, 5, margin as usize, true));
            board.advance(1).unwrap();
        }
        board = soup(9, 7);
    }
}

#[test]
fn a_contact_sheet_shows_each_board_in_its_place_above_its_number() {
    let boards = Vec::from_iter((0..5).map(|seed| Board::random(6, 4, 0.5, seed, None).unwrap()));
    let patterns = Vec::from_iter(boards.iter().cloned().map(Pattern::from));
    let (scale, options) = (Scale::magnified(4).ok(), Options::default());
    let png = format::contact_sheet(&patterns, Some(3), scale, &options).unwrap();
    let sheet = decode_png(&png);
    assert_eq!((sheet[0].len(), sheet.len()), (10 + 3 * 35, 10 + 2 * 41));
    let part = |index: usize, down: usize, height: usize| {
        let rows = sheet[10 + index / 3 * 41 + down..][..height].iter();
        Vec::from_iter(rows.map(|row| row[10 + index % 3 * 35..][..25].to_vec()))
    };
    for (index, board) in boards.iter().enumerate() {
        assert_eq!(part(index, 0, 17), laid_out(board, 4, 0, true));
        assert!((0..index).all(|other| part(other, 17, 14) != part(index, 17, 14)));
    }
    assert!(refusal(&png).contains("expected a black or a white pixel"));

    let far_flung = Pattern::from_cells([(0, 0), (1_i64 << 60, 5)]).unwrap();
    let mixed = [far_flung, glider(), Plane::default().into(), Board::new(0, 3).unwrap().into()];
    assert!(
        decode_png(&format::contact_sheet(&mixed, None, None, &options).unwrap())[0].len() < 1000
    );
    assert!(format::contact_sheet(&mixed, None, scale, &options).is_err());
    assert!(format::contact_sheet(&[], None, None, &options).is_err());
    assert!(format::contact_sheet(&patterns, Some(0), None, &options).is_err());
}
