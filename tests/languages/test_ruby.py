"""Ruby's cosmetic edits, real changes and declarations."""

import pytest
from language_support import assert_cosmetic, assert_real_change, outline, touched

COSMETIC = [
    ("def f(a,b)\na+b\nend", "# Why.\ndef f(a, b)\n\n  a + b # why\nend"),
    ("A = f(1, [2])", "A = f(\n  1,\n  [\n    2,\n  ],\n)"),
    ("A = b.c.d", "A = b\n  .c\n  # why\n  .d"),
    ("A = b && c", "A =\n  b &&\n  c"),
    ("A = {b: 'c'}", 'A = { b: "c" }'),
    ("a.each{|b| c}", "a.each { |b| c }"),
    ("A = 1", "=begin\nSome words.\n=end\nA = 1"),
    ("def f\ng(<<A)\nb\nA\nend", "def f\n  g(<<A)\nb\nA\nend"),
    ('A = "b" \\\n"c"', 'A = "b" \\\n    "c"'),
    ("# frozen_string_literal: true\nA = 1", "# frozen_string_literal: true\n\nA = 1"),
]
CHANGES = [
    ("f -1", "f - 1"),
    ("f [1]", "f[1]"),
    ("f (1).g", "f(1).g"),
    ("catch (:a).b", "catch(:a).b"),
    ("f *a", "f * a"),
    ("f ::A", "f::A"),
    ("a\n+ b", "a +\nb"),
    ("return\na", "return a"),
    ("a { |b,| c }", "a { |b| c }"),
    ("a, = b", "a = b"),
    ("def a=(b)\nend", "def a()=(b)"),
    ('f "a" \\\n"b"', 'f "a" \\\n\n"b"'),
    ('f "a" \\\n"b"', 'f "a" \\\n# why\n"b"'),
    ("f 'a\\n'", 'f "a\\n"'),
    ("f '#{a}'", 'f "#{a}"'),
    ("f '#@a'", 'f "#@a"'),
    ("f 'a'", "f `a`"),
    ("f %w[a b]", "f %w[ab]"),
    ("f(/a b/)", "f(/a  b/)"),
    ("f <<A\nb\nA", "f <<A\n  b\nA"),
    ("f <<A\nb\nA", "f <<A\n\nb\nA"),
    ("f <<~A\n  # b\nA", "f <<~A\n  # c\nA"),
    ("f\n__END__\n# a", "f\n__END__\n# b"),
    ("# frozen_string_literal: true\nf", "# frozen_string_literal: false\nf"),
    ("# frozen_string_literal: true\nf", "f\n# frozen_string_literal: true"),
    ("# coding: binary\nf", "\n# coding: binary\nf"),
    ("# typed: strict\nf", "# typed: false\nf"),
    ("f", "f # rubocop:disable all"),
    ("#: () -> A\ndef f\nend", "#: () -> B\ndef f\nend"),
    ("# @rbs a:\n#   A\ndef f(a)\nend", "# @rbs a:\n#   B\ndef f(a)\nend"),
    ("#!/usr/bin/ruby\nf", "#!/usr/bin/ruby -w\nf"),
]
SOURCE = """\
module Shop
  class Pool < Base
    LIMIT = 1
    attr_reader :free
    def self.open = 2
    def query = run(<<~SQL)
      select 3
    SQL
    alias ask query
    private def check; end
    def give; end
    protected
    def take; end
  end
end
class Shop::Cart
  def empty? = true if old_version
end
"""


@pytest.mark.parametrize(("old", "new"), COSMETIC)
def test_cosmetic_edits(old, new):
    assert_cosmetic("a.rb", old, new)


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_real_changes(old, new):
    assert_real_change("a.rb", old, new)


def test_declarations():
    expected = """Shop Shop.Pool Shop.Pool.LIMIT Shop.Pool.free Shop.Pool.open Shop.Pool.query Shop.Pool.ask
        (Shop.Pool.check) Shop.Pool.give (Shop.Pool.take) Shop.Cart Shop.Cart.empty?"""
    assert outline("a.rb", SOURCE) == expected.split()


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("= 2", "= 9", "Shop Shop.Pool Shop.Pool.open"),
        ("select 3", "select 9", "Shop Shop.Pool Shop.Pool.query"),
        ("protected", "public", "Shop Shop.Pool Shop.Pool.take"),
        ("old_version", "new_version", "Shop.Cart Shop.Cart.empty?"),
    ],
)
def test_an_edit_touches_only_its_declarations(old, new, names):
    assert touched("a.rb", SOURCE, SOURCE.replace(old, new)) == names.split()
