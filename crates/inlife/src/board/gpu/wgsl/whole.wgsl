// A small board stays whole in registers, so it needs no halo and a launch can run it for thousands
// of generations. It is divided into BANDS equal bands of rows, one to an invocation. The boards lie
// as they do on the host, and are advanced in place.

@group(1) @binding(1) var<storage, read_write> boards: array<u32>;

// This invocation's band, and the nearest rows of the bands next to it.
var<private> cells: array<u32, WORDS>;
var<private> above: array<u32, COLUMNS>;
var<private> below: array<u32, COLUMNS>;

// The first and last row of every band in the workgroup. They are not zeroed before a launch.
var<workgroup> top_rows: array<array<u32, WORKGROUP_BANDS>, COLUMNS>;
var<workgroup> bottom_rows: array<array<u32, WORKGROUP_BANDS>, COLUMNS>;

// Fills `above` and `below`.
fn exchange_rows(lane: u32) {
    top_rows[$][lane] = cells[$];
    bottom_rows[$][lane] = cells[WORDS - COLUMNS + $];
    workgroupBarrier();
    let band = lane % BANDS;
    let previous = lane - band + (band + BANDS - 1u) % BANDS;
    let next = lane - band + (band + 1u) % BANDS;
    above[$] = select(0u, bottom_rows[$][previous], WRAPS || band > 0u);
    below[$] = select(0u, top_rows[$][next], WRAPS || band + 1u < BANDS);
    workgroupBarrier();
}

@compute @workgroup_size(WORKGROUP_BANDS)
fn advance(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let band = (params.first_workgroup + workgroup_id.x) * WORKGROUP_BANDS + lane;
    let has_board = band / BANDS < params.boards;
    let stride = (COLUMNS + 1u) / 2u * 2u;
    let start = band * stride * (WORDS / COLUMNS);
    var generations = 0u;
    if has_board {
        generations = generations_of(band / BANDS);
        cells[#] = boards[start + # / COLUMNS * stride + # % COLUMNS];
    }
    if BANDS == 1u {
        for (var step = 0u; step < generations; step++) {
            generation();
        }
    } else {
        // Every invocation must reach every barrier, even if its own board has finished.
        for (var step = 0u; step < params.count; step++) {
            exchange_rows(lane);
            if step < generations {
                generation();
            }
        }
    }
    if has_board {
        boards[start + # / COLUMNS * stride + # % COLUMNS] = cells[#];
    }
    count_workgroup(lane);
}
