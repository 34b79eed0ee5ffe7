run_earlier "$@"
