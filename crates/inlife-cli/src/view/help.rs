//! The list of keys that `?` shows, in as many columns and pages as the screen needs.

const COLUMN_WIDTH: usize = 39;

const WATCHING: &str = "\
WATCHING
space          play or pause
n, enter       one step
] [            faster, slower
r              back to the start
arrows, hjkl   move the view
drag           move, unless drawing
+ -, wheel     zoom
f              fit to the screen

u, ctrl-z      undo an edit or a run
U, ctrl-y      redo
s              save
?              this help
q, esc         quit";

const DRAWING: &str = "\
DRAWING
e              start or stop drawing
click, drag    draw (erase, if alive)
right button   erase
middle button  move the view
shift-arrows   move the cursor (HJKL)
x              draw or erase one cell
d              pen down or up
c              clear everything
paste          a pattern, such as RLE
p              choose a pattern, then
  t T          turn it right, left
  m M          mirror it in x, in y
  click, enter place it
  esc          put it away";

/// The lines of each page, for a picture of so many characters.
pub fn pages(columns: usize, rows: usize) -> Vec<Vec<String>> {
    let lines = if columns > 2 * COLUMN_WIDTH {
        let pairs = WATCHING.lines().zip(DRAWING.lines());
        Vec::from_iter(pairs.map(|(left, right)| format!("{left:COLUMN_WIDTH$}{right}")))
    } else {
        Vec::from_iter(WATCHING.lines().chain([""]).chain(DRAWING.lines()).map(String::from))
    };
    let padded = Vec::from_iter(lines.iter().map(|line| format!(" {line:columns$}")));
    padded.chunks(rows.max(1)).map(<[_]>::to_vec).collect()
}
