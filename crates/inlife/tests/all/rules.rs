//! Rule strings and the suffixes of bounded grids.

use inlife::{BoundedRule, Rule};

fn canonical(text: &str) -> String {
    text.parse::<BoundedRule>().unwrap_or_else(|error| panic!("{error}")).to_string()
}

fn refusal(text: &str) -> String {
    text.parse::<BoundedRule>().expect_err(text).to_string()
}

#[test]
fn life_has_many_spellings() {
    let map =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    let spellings = "B3/S23|b3s23|S23/B3|s23b3|B3/23|23/B3|3/S23|B33/S32|23/3| B3 / S23 |B3_S23|Life|\
        conway|Conway's Life|B3aceijknqry/S2-3";
    for text in spellings.split('|').chain([map, &format!("{map}==")]) {
        assert_eq!(text.parse::<Rule>().unwrap(), Rule::LIFE, "{text}");
    }
}

#[test]
fn each_rule_prints_in_one_form() {
    for (text, expected) in [
        ("3/23", "B23/S3"),
        ("/2", "B2/S"),
        ("B3", "B3/S"),
        ("S23", "B/S23"),
        ("/", "B/S"),
        ("Day & Night", "B3678/S34678"),
        ("b0123478/s01234678", "B0123478/S01234678"),
        ("B2cekin/S12", "B2-a/S12"),
        ("tlife", "B3/S2-i34q"),
        ("B1-c2nic/S4-aceijk", "B1e2cin/S4nqrtwyz"),
        ("B3-qrnyk7e8/S04aceijknq", "B3aceij7e8/S04-rtwyz"),
        ("b2/s013v", "B2/S013V"),
        ("34/2H", "B2/S34H"),
        ("B1e/S", "B1e/S"),
    ] {
        assert_eq!(canonical(text), expected, "{text}");
    }
}

#[test]
fn any_table_survives_printing() {
    let mut state = 1_u64;
    for _ in 0..50 {
        let rule = Rule::from_fn(|_| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
            state >> 63 == 1
        });
        assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }
}

#[test]
fn other_families_are_refused_by_name() {
    for (text, cause) in [
        ("23/3/3", "Generations"),
        ("/2/3", "Generations"),
        ("B2/S/C3", "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("W30", "one-dimensional"),
        ("WireWorld", "rule table"),
        ("Langtons-Loops", "rule table"),
        ("LifeHistory", "more states"),
        ("B39/S23", "from 0 to 8, found '9'"),
        ("B5/S1V", "from 0 to 4"),
        ("B2z/S", "letters aceikn"),
        ("B2a/S1H", "no letters"),
        ("B3/B23", "found 'b'"),
        ("MAPABC", "found 3"),
        ("", "as in B3/S23"),
        ("23", "as in B3/S23"),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
    }
}

#[test]
fn suffixes_print_as_golly_prints_them() {
    for (suffix, expected) in [
        (":p10,8", ":P10,8"),
        (":T10", ":T10,10"),
        (":T0,7", ":T0,7"),
        (":T0,0", ""),
        (":T10+13,8", ":T10+3,8"),
        (":T10,8-3", ":T10,8-3"),
        (":T10+10,8", ":T10,8"),
        (":K10,8", ":K10,8*"),
        (":K10*+3,8", ":K10*+1,8"),
        (":K9*+1,8", ":K9*,8"),
        (":C10,8", ":C10,8"),
        (":S10", ":S10"),
    ] {
        assert_eq!(canonical(&format!("Life{suffix}")), format!("B3/S23{expected}"));
    }
    for suffix in ["Q3", "T", "T3,x", "T3+1,3+1", "T0,3+1", "K0,3", "P3*,3", "K3*,3*", "S3,4", "é"]
    {
        assert!(refusal(&format!("Life:{suffix}")).starts_with("bounded grid"), "{suffix}");
    }
}
