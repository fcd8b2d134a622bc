//! Every test, in one binary.

mod budgets;
mod commands;
mod config;
mod facts;
mod fold;
mod guard;
mod hook;
mod install;
mod layout;
mod manual;
mod model_answers;
mod prices;
mod reading;
mod real_dsh;
mod robustness;
mod support;
mod systems;
mod tools;
mod upgrade;
mod usage;
mod why;
