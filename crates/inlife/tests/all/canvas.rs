//! Drawing into the caller's pixels.

use crate::pictures::soup;
use allocation_counter::measure;
use inlife::{Canvas, Pattern, Plane, Scale, Window};

#[test]
fn a_magnified_canvas_shows_each_cell_and_leaves_its_padding_alone() {
    let board = soup(70, 30);
    let plane = Plane::from_board(&board, (-9).into(), (-4).into()).unwrap();
    let (width, height, stride) = (101, 47, 104);
    for pattern in [Pattern::from(board), plane.into()] {
        for times in [1, 2, 3, 16, 200] {
            // The last row has no padding.
            let mut pixels = vec![7_u32; stride * (height - 1) + width];
            let mut canvas = Canvas::with_stride(&mut pixels, width, height, stride).unwrap();
            let scale = Scale::magnified(times).unwrap();
            pattern.draw_into(&mut canvas, (-3, 2), scale, |shade| u32::from(shade) << 8).unwrap();
            for (index, &pixel) in pixels.iter().enumerate() {
                let (x, y) = (index % stride, index / stride);
                let cell = 0xFF00 * u32::from(pattern.get((x / times) as i64 - 3, y / times + 2));
                assert_eq!(pixel, if x < width { cell } else { 7 }, "{x}, {y} at {times}");
            }
        }
    }
}

#[test]
fn a_reduced_canvas_of_rgba_bytes_shows_densities() {
    let (pattern, mut bytes) = (Pattern::from(soup(70, 30)), [0; 4 * 20 * 9]);
    let mut canvas = Canvas::new(bytes.as_chunks_mut().0, 20, 9).unwrap();
    let red = |shade| [shade, 0, 0, 255];
    pattern.draw_into(&mut canvas, (-4, 0), Scale::reduced(4).unwrap(), red).unwrap();
    let shades =
        pattern.draw(&Window { x: (-4).into(), y: 0.into(), zoom: 2, width: 20, height: 9 });
    assert!(shades.iter().any(|shade| (1..255).contains(shade)));
    assert_eq!(bytes[..], Vec::from_iter(shades.into_iter().flat_map(red)));
}

#[test]
fn a_canvas_or_a_scale_that_makes_no_sense_is_refused() {
    let mut pixels = [0_u8; 10];
    assert!(Canvas::new(&mut pixels, 4, 3).unwrap_err().to_string().contains("needs 12 pixels"));
    assert!(Canvas::with_stride(&mut pixels, 4, 2, 3).unwrap_err().to_string().contains("overlap"));
    assert!(Canvas::with_stride(&mut pixels, 4, 3, usize::MAX).is_err());
    assert!(
        Scale::magnified(0).is_err() && Scale::reduced(3).is_err() && Scale::reduced(0).is_err()
    );
    for (width, height) in [(0, 5), (5, 0)] {
        let mut empty = Canvas::new(&mut pixels[..0], width, height).unwrap();
        Pattern::default().draw_into(&mut empty, (0, 0), Scale::ONE, |shade| shade).unwrap();
    }
}

#[test]
fn drawing_a_larger_pattern_allocates_no_more() {
    for scale in ["3", "1/4", "1/16"].map(|scale| scale.parse().unwrap()) {
        for on_plane in [false, true] {
            let [small, large] = [700, 2000].map(|side| {
                let plane = || Plane::from_board(&soup(side, side), 0.into(), 0.into()).unwrap();
                let pattern: Pattern =
                    if on_plane { plane().into() } else { soup(side, side).into() };
                let mut pixels = [0; 40 * 40];
                let mut canvas = Canvas::new(&mut pixels, 40, 40).unwrap();
                measure(|| pattern.draw_into(&mut canvas, (0, 0), scale, |it| it).unwrap())
                    .bytes_max
            });
            assert!(large < small + 100 && large < 6 * 40 * 40, "{small} and {large} at {scale}");
        }
    }
}
