//! Cropping, turning and shifting on the way to a file.

use crate::pictures::{decode_gif, decode_png, image, scaled, soup};
use crate::texts::read;
use inlife::format::{self, Format, Framing, Picture, Style};
use inlife::{BigInt, Engine, Options, Pattern, Plane, Rect, Rule, Symmetry};

fn file(pattern: &Pattern, style: &Style) -> Vec<u8> {
    format::to_bytes(pattern, style, &Options::default()).unwrap().to_vec()
}

fn crop(rect: &Rect) -> Framing {
    Framing { crop: Some(rect.clone()), ..Framing::default() }
}

/// The cells of `rect` as a grid, turned within its own frame.
fn turned_part(pattern: &Pattern, rect: &Rect, symmetry: Symmetry) -> Pattern {
    Pattern::from(pattern.to_board(rect).unwrap()).transformed(symmetry).unwrap()
}

#[test]
fn the_crop_is_the_frame_of_a_grid_or_a_picture_on_every_topology() {
    let cells = "#CXRLE Pos=-4,-3\nx = 7, y = 5, rule = B3/S23";
    for suffix in ["", ":T12,9", ":P11,8", ":T0,9", ":P12,0"] {
        let pattern = read(&format!("{cells}{suffix}\n2obob2o$o3bo$b5o$2o2bobo$3bob2o!"));
        // The second reaches beyond the grid.
        for rect in [Rect::new(-3, -2, 5_u8, 3_u8), Rect::new(-2, -9, 30_u8, 10_u8)] {
            for symmetry in Symmetry::all() {
                let framing = Framing { symmetry, shift: (1.into(), 0.into()), ..crop(&rect) };
                let expected = turned_part(&pattern, &rect, symmetry);
                for format in [Format::Csv, Format::Npy, Format::Pbm, Format::Png] {
                    let file = file(&pattern, &Style::from(format).with_framing(framing.clone()));
                    let found = format::read(&file[..], None).unwrap().pattern;
                    assert_eq!(found, expected, "{suffix} {rect} {symmetry:?} {format}");
                }
                let rle = file(&pattern, &Style::from(Format::Rle).with_framing(framing));
                let turned = pattern.cropped(&rect).unwrap().transformed(symmetry).unwrap();
                assert_eq!(
                    format::read(&rle[..], None).unwrap().pattern,
                    turned.shifted(1, 0).unwrap()
                );
            }
        }
    }
}

#[test]
fn a_crop_of_a_live_background_holds_the_cells_themselves() {
    let mut torus = read("x = 1, y = 1, rule = B03/S23:T4,4\no!");
    torus.advance(1).unwrap();
    let whole = Style::from(Format::Json).with_framing(crop(&torus.scene().unwrap()));
    assert_eq!(file(&torus, &whole), file(&torus, &Format::Json.into()));
}

#[test]
fn each_frame_of_a_gif_is_turned_even_if_the_rule_lacks_that_symmetry() {
    let mut start = Plane::from_board(&soup(9, 7), 0.into(), 0.into()).unwrap();
    start.set_rule("B2/S34H".parse::<Rule>().unwrap());
    let (start, rect) = (Pattern::from(start), Rect::new(-1, 2, 8_u8, 6_u8));
    assert!(!start.rule().has_symmetry(Symmetry::ROTATE_90));
    let picture = Picture { generations: 4_u8.into(), ..scaled("2") };
    let style = Style::from(Format::Gif).with_picture(picture).with_margin(1);
    let framing = Framing { symmetry: Symmetry::ROTATE_90, ..crop(&rect) };
    let frames = decode_gif(&file(&start, &style.clone().with_framing(framing.clone())));
    let expected = (0..5).map(|generations| {
        let part = turned_part(&start.after(generations).unwrap(), &rect, Symmetry::ROTATE_90);
        image(8, 10, 2, |x, y| part.get(x as i64 - 1, y as i64 - 1))
    });
    assert_eq!(frames, Vec::from_iter(expected));

    let upright = decode_gif(&file(&start, &style));
    let flip = Framing { symmetry: Symmetry::FLIP_Y, ..Framing::default() };
    let mut flipped = decode_gif(&file(&start, &style.with_framing(flip)));
    flipped.iter_mut().for_each(|frame| frame.reverse());
    assert_eq!(flipped, upright);
}

#[test]
fn the_pixels_of_a_cropped_density_picture_start_at_its_corner_on_any_engine() {
    let start = Pattern::from(Plane::from_board(&soup(90, 90), 0.into(), 0.into()).unwrap());
    let rect = Rect::new(5, 3, 64_u8, 30_u8);
    for engine in [Engine::Tiles, Engine::HashLife] {
        let mut pattern = start.clone();
        pattern.advance_with(3_u8, &Options { engine, ..Options::default() }).unwrap();
        let style = Style::from(Format::Png).with_picture(scaled("1/4"));
        let expected = decode_png(&file(&pattern.to_board(&rect).unwrap().into(), &style));
        assert_eq!((expected[0].len(), expected.len()), (16, 8));
        assert_eq!(decode_png(&file(&pattern, &style.with_framing(crop(&rect)))), expected);
    }
}

#[test]
fn only_what_is_sure_to_fail_is_refused_before_a_run() {
    let refusal = |text: &str, format: Format, framing: Framing| {
        let style = Style::from(format).with_framing(framing);
        let checked = format::check_writable(&read(text), &style, &9_u8.into(), None);
        checked.err().map(|error| error.to_string()).unwrap_or_default()
    };
    let shift = |dx: BigInt| Framing { shift: (dx, 0.into()), ..Framing::default() };
    let (plane, torus) = ("x = 1, y = 1\no!", "x = 1, y = 1, rule = B3/S23:T8,8\no!");
    assert_eq!(refusal(torus, Format::Rle, shift(7.into())), "");
    assert!(refusal(torus, Format::Rle, shift((-8).into())).contains("x from -4 to 3"));
    let corner = Framing { crop: Some(Rect::new(2, 0, 9_u8, 1_u8)), ..shift(2.into()) };
    assert!(refusal(torus, Format::Rle, corner).contains("every cell outside"));
    assert_eq!(refusal("x = 1, y = 1, rule = B3/S23:T0,8\no!", Format::Rle, shift(99.into())), "");
    assert_ne!(refusal(plane, Format::Macrocell, shift(BigInt::from(1) << 2000)), "");
    let huge = crop(&Rect::new(0, 0, 1_u64 << 40, 9_u8));
    assert!(refusal(plane, Format::Pbm, huge.clone()).contains("too many for a grid"));
    assert_eq!(refusal(plane, Format::Rle, huge.clone()) + &refusal(plane, Format::Png, huge), "");
    assert!(refusal(plane, Format::Csv, crop(&Rect::default())).contains("no cells"));
}
