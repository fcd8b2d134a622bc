//! Every test, in one binary.

mod budgets;
mod commands;
mod config;
mod engine;
mod facts;
mod fold;
mod formats;
mod guard;
mod hook;
mod install;
mod languages;
mod layout;
mod manual;
mod model_answers;
mod prices;
mod reading;
mod real_dsh;
mod released;
mod robustness;
mod support;
mod systems;
mod teams;
mod tools;
mod upgrade;
mod usage;
mod why;
