// A team is a subgroup. The subgroups of a workgroup count their own lanes and claim as many of its
// SPAN blocks as they can hold, so nothing depends on their size or on who is in which.

var<workgroup> claimed: atomic<u32>;

fn exchange(lane: u32) {
    let top = top_row();
    let bottom = bottom_row();
    above = Row(subgroupShuffleUp(bottom[0], 1u), subgroupShuffleUp(bottom[1], 1u));
    below = Row(subgroupShuffleDown(top[0], 1u), subgroupShuffleDown(top[1], 1u));
}

@compute @workgroup_size(GROUP)
fn advance(@builtin(workgroup_id) group: vec3u) {
    let lane = subgroupExclusiveAdd(1u);
    let lanes = subgroupAdd(1u);
    while lanes > 2u * MARGIN_LANES {
        var first = 0u;
        if lane == 0u {
            first = atomicAdd(&claimed, lanes - 2u * MARGIN_LANES);
        }
        first = subgroupMax(first);
        if first >= SPAN {
            break;
        }
        advance_tile(group.x * SPAN + first, (group.x + 1u) * SPAN, lane, lanes);
    }
}
