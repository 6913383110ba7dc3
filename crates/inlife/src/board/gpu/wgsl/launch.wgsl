// What every shader is told about its launch, and how it reports that it has finished.

// All but the last field mirror `Params` in queue.rs.
struct Params {
    width: u32,
    height: u32,
    boards: u32,
    // To advance: the generations done since `counts` was written, and how many to do now.
    // To copy: the first row of each board, and how many rows.
    first: u32,
    count: u32,
    // To advance: the workgroups of the piece that earlier launches have covered.
    first_workgroup: u32,
    // One, unless the copy that brought these parameters was lost.
    increment: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> finished_workgroups: atomic<u32>;

// The generations that each board is to run.
@group(1) @binding(2) var<storage> counts: array<u32>;

// Every entry point ends with this, in all its invocations.
fn count_workgroup(lane: u32) {
    storageBarrier();
    if lane == 0u {
        atomicAdd(&finished_workgroups, params.increment);
    }
}

// Shows that the copies submitted with this launch were made.
@compute @workgroup_size(1)
fn acknowledge() {
    count_workgroup(0u);
}

// How many of this launch's generations a board takes part in.
fn generations_of(board: u32) -> u32 {
    return min(max(counts[board], params.first) - params.first, params.count);
}

// The words in a row that hold cells, and those that the host keeps for it.
fn columns() -> u32 { return (params.width + 31u) / 32u; }
fn host_columns() -> u32 { return (params.width + 63u) / 64u * 2u; }

// The rows that a board takes up in a padded buffer, with its halo.
fn pitch() -> u32 { return (params.height + 2u * HALO + 3u) / 4u * 4u; }

// The bits of a row's word that lie on the board.
fn on_board(column: u32) -> u32 {
    let past_end = max(32u * column + 32u, params.width) - params.width;
    return select(0u, 0xffffffffu >> past_end, column < columns());
}
