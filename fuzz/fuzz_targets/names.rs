//! No rule string, suffix, pattern name or apgcode makes its parser panic, and a rule reads back as
//! it prints. Run with `cargo fuzz run --sanitizer none names`.
#![no_main]

use inlife::BoundedRule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<BoundedRule>() {
        assert_eq!(rule.to_string().parse::<BoundedRule>().unwrap(), rule);
    }
    let _ = inlife::builtin::pattern(text);
});
