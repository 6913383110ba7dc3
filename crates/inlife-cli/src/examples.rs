//! The examples at the end of each `--help`. A test runs every one.

pub const ALL: &str = "\
Examples:
  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | inlife run
  inlife run gosper-gun -g 1e9 -o later.mc
  inlife random 4096x4096 -o soup.npy

Each command has more, as in `inlife run --help`.";

pub const RUN: &str = "\
Examples:
  # One generation of a board, in the format that it came in
  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | inlife run
  # A billion generations of a built-in pattern, saved as macrocell
  inlife run gosper-gun -g 1e9 -o later.mc
  # Put a glider on a board, then run that file in place as a torus
  inlife run glider -g 0 --size 8x8 -o board.csv
  inlife run board.csv -g 10 --edges torus --in-place
  # An animation
  inlife run pulsar -g 3 -o pulsar.gif";

pub const INFO: &str = "\
Examples:
  # The population and the bounding box after a million generations
  inlife info acorn -g 1e6
  # What each pattern turns into, a line of JSON for each
  inlife info glider pulsar diehard --classify --json
  # The population at every tenth generation, as CSV
  inlife info r-pentomino -g 1200 --every 10";

pub const CENSUS: &str = "\
Examples:
  # The objects that the acorn leaves
  inlife census acorn
  # Those of a random board on the plane, as JSON
  inlife random 16x16 --seed 1 | inlife census --edges infinite --json";

pub const SEARCH: &str = "\
Examples:
  # Count what a thousand soups leave
  inlife search --soups 1000 --seed demo
  # Go on with the next thousand, and write a haul file
  inlife search --soups 1000 --seed demo --first 1000 -o haul.txt
  # Soups with eightfold symmetry, as JSON
  inlife search --soups 100 --seed demo --symmetry D8_1 --json";

pub const SOUP: &str = "\
Examples:
  # Soup 42 of the search whose seed is demo, as RLE
  inlife soup demo 42
  # What it leaves
  inlife soup demo 42 | inlife census";

pub const RANDOM: &str = "\
Examples:
  # A small board as JSON
  inlife random 8x5
  # A large, sparse one for NumPy, the same each time
  inlife random 4096x4096 --density 0.2 --seed 7 -o soup.npy";

pub const CHECK: &str = "\
Examples:
  # Is after.json the next generation of before.json?
  inlife random 20x12 -o before.json
  inlife run before.json -o after.json
  inlife check before.json after.json
  # Check output from a pipe, after 100 generations
  inlife run before.json -g 100 | inlife check before.json - -g 100

`inlife test` runs your program for you, on boards of its own.";

pub const TEST: &str = "\
Examples:
  # A script that reads a board with json.loads(input()), and prints the next
  inlife test -- python3 solution.py
  # A compiled program, with the report as JSON
  inlife test --json -- ./solution
  # inlife itself is a right solution
  inlife test -- inlife run

The exit status is 0 if every board is right, and 1 if not.";

pub const VIEW: &str = "\
Examples:
  # Watch a built-in pattern
  inlife view gosper-gun
  # Draw on an empty plane
  inlife view
  # Watch a random board whose edges wrap
  inlife random 200x100 | inlife view --edges torus";

pub const LIST: &str = "\
Examples:
  # Find the guns, and save one
  inlife list | grep gun
  inlife run gosper-gun -g 0 -o gun.rle";

pub const COMPLETIONS: &str = "\
Examples:
  # In this bash; put the line in ~/.bashrc to keep it
  eval \"$(inlife completions bash)\"
  # For zsh; move the file to a folder in $fpath
  inlife completions zsh > _inlife
  # For fish; move the file to ~/.config/fish/completions
  inlife completions fish > inlife.fish

In these three shells, INPUT completes to built-in patterns as well as files.";
