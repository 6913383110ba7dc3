// What every program is told about the piece that it works on. `Launch` in card.rs mirrors it.

struct Launch {
    width: u32,
    height: u32,
    boards: u32,
    // To advance: the generations done since `counts` was written, and how many to do now.
    // To copy: the first row of each board, and how many rows.
    first: u32,
    count: u32,
}

var<immediate> launch: Launch;

// The generations that each board is to run.
@group(0) @binding(2) var<storage> counts: array<u32>;

// How many cells a sheet has around each board. It is the most generations in a launch.
const MARGIN = 16u;

// How many of this launch's generations a board takes part in.
fn generations_of(board: u32) -> u32 {
    return min(max(counts[board], launch.first) - launch.first, launch.count);
}

// The words in a row that hold cells, and those that the host keeps for it.
fn columns() -> u32 { return (launch.width + 31u) / 32u; }
fn host_columns() -> u32 { return (launch.width + 63u) / 64u * 2u; }

// The rows that a board takes up in a sheet, with its margins.
fn pitch() -> u32 { return (launch.height + 2u * MARGIN + 7u) / 8u * 8u; }

// The bits of a row's word that lie on the board.
fn on_board(column: u32) -> u32 {
    let past_end = max(32u * column + 32u, launch.width) - launch.width;
    return select(0u, 0xffffffffu >> past_end, column < columns());
}
