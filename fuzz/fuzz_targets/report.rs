#![no_main]

use te::call::report::Report;

libfuzzer_sys::fuzz_target!(|output: &str| {
    let report = Report::read(output);
    assert!(report.verdict.is_some() || !report.tests_ran);
});
