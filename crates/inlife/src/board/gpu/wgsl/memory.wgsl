// A team is a whole workgroup, whose lanes pass rows through its memory.

var<workgroup> tops: array<array<vec4u, GROUP>, 2>;
var<workgroup> bottoms: array<array<vec4u, GROUP>, 2>;

fn exchange(lane: u32) {
    let top = top_row();
    let bottom = bottom_row();
    tops[0][lane] = top[0];
    tops[1][lane] = top[1];
    bottoms[0][lane] = bottom[0];
    bottoms[1][lane] = bottom[1];
    workgroupBarrier();
    above = Row(bottoms[0][(lane - 1u) % GROUP], bottoms[1][(lane - 1u) % GROUP]);
    below = Row(tops[0][(lane + 1u) % GROUP], tops[1][(lane + 1u) % GROUP]);
    workgroupBarrier();
}

@compute @workgroup_size(GROUP)
fn advance(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    advance_tile(group.x * SPAN, (group.x + 1u) * SPAN, lane, GROUP);
}
