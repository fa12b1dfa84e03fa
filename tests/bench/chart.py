"""The chart in docs/performance.md."""

from html import escape

LEFT, WIDTH, ROW = 190, 400, 28


def bar_chart(microseconds):
    """Bars on a linear scale. Those that would dwarf the rest run off the edge."""
    rows = sorted(microseconds.items(), key=lambda row: row[1])
    longest = max(value for _, value in rows if value < 15 * rows[0][1])
    height = 52 + ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {height}" role="img"',
        'font-family="sans-serif" font-size="13" fill="#222">',
        f'<rect width="720" height="{height}" fill="#fff"/>',
        '<text x="12" y="24" font-weight="bold">CPU time per action at 50 games</text>',
    ]
    for n, (name, value) in enumerate(rows):
        y, length = 40 + ROW * n, WIDTH * min(value / longest, 1.1)
        colour = "#c2571a" if name.startswith("Dixit") else "#8794a6"
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="20" fill="{colour}"/>',
            f'<text x="{LEFT + length + 6:.0f}" y="{y + 14}">{value:,.0f} µs</text>',
        ]
        if value > longest:
            parts.append(f'<path d="M{LEFT + WIDTH} {y - 1}l-8 22h6l8-22z" fill="#fff"/>')
    return "\n".join([*parts, "</svg>\n"])
