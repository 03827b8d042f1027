// The searchable call tree. Only the rows in view exist as elements, so its size does not matter.

class Tree {
  static rowHeight = 24;

  constructor() {
    this.box = byId('tree');
    this.collapsed = new Set(paths.length > 200 ? paths.filter(path => path.depth >= 3) : []);
    this.matches = null;
    this.revealed = null;
    this.box.onscroll = () => this.drawRows();
    this.box.onkeydown = event => this.press(event);
    new ResizeObserver(() => this.drawRows()).observe(this.box);
  }

  search() {
    this.matches = query() === '' ? null : new Set(paths.filter(path => matches(path, query())));
    this.box.scrollTop = 0;
    this.draw();
  }

  listRows() {
    const wanted = new Set();
    for (let path of this.matches ?? [])
      for (; path !== program && !wanted.has(path); path = path.parent) wanted.add(path);
    const rows = [program];
    for (let i = 0; i < paths.length;) {
      const path = paths[i];
      if (!this.matches || wanted.has(path)) rows.push(path);
      i = !this.matches && this.collapsed.has(path) ? path.end : i + 1;
    }
    return rows;
  }

  draw() {
    const isNewSelection = this.revealed !== state.selected;
    this.revealed = state.selected;
    if (isNewSelection)
      for (let above = state.selected.parent; above; above = above.parent)
        this.collapsed.delete(above);
    this.rows = this.listRows();
    byId('tree-note').textContent =
      this.matches ? `${this.matches.size.toLocaleString('en')} found` : 'with callees';
    byId('tree-rows').style.height = `${this.rows.length * Tree.rowHeight}px`;
    if (isNewSelection) this.scrollTo(this.rows.indexOf(state.selected));
    this.drawRows();
  }

  /** The next row comes just into view, and one further off into its upper part. */
  scrollTo(row) {
    if (row < 0) return;
    const {scrollTop, clientHeight} = this.box;
    const top = row * Tree.rowHeight;
    const nearest = Math.min(top, Math.max(scrollTop, top + Tree.rowHeight - clientHeight));
    this.box.scrollTop = Math.abs(nearest - scrollTop) <= 2 * Tree.rowHeight ? nearest : top - 144;
  }

  drawRows() {
    const first = Math.floor(this.box.scrollTop / Tree.rowHeight);
    const count = Math.ceil(this.box.clientHeight / Tree.rowHeight) + 1;
    byId('tree-rows')
      .replaceChildren(
        ...this.rows.slice(first, first + count).map((path, i) => this.row(path, first + i)));
    this.box.setAttribute('aria-activedescendant', this.box.querySelector('.chosen')?.id ?? '');
  }

  setCollapsed(path, collapsed) {
    if (collapsed)
      this.collapsed.add(path);
    else
      this.collapsed.delete(path);
    this.draw();
  }

  row(path, position) {
    const canFold = path !== program && path.end > path.index + 1 && !this.matches;
    const isCollapsed = this.collapsed.has(path);
    const twist = element('span', {className: 'twist'}, canFold ? (isCollapsed ? '▸' : '▾') : '');
    if (canFold)
      twist.onclick = event => {
        event.stopPropagation();
        this.setCollapsed(path, !isCollapsed);
      };
    const {fits, persists} = View.ofCost(path, true);
    const share = persists ? state.then.value(fits) / state.then.value(totalFits) : 0;
    const row = element(
      'div',
      {className: 'node', id: `node-${position}`, title: path.name, onclick: () => select(path)},
      twist, element('span', {className: 'name'}, path.label), noteMark(path),
      element('span', {className: 'share quiet number'}, percentText(share)));
    row.classList.toggle('chosen', path === state.selected);
    row.classList.toggle('context', Boolean(this.matches) && !this.matches.has(path));
    row.style.top = `${position * Tree.rowHeight}px`;
    row.style.paddingLeft = `${12 * Math.min(Math.max(path.depth - 1, 0), 12)}px`;
    row.setAttribute('role', 'treeitem');
    row.setAttribute('aria-level', path.depth + 1);
    row.setAttribute('aria-selected', path === state.selected);
    if (canFold) row.setAttribute('aria-expanded', !isCollapsed);
    return row;
  }

  press(event) {
    const step = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (step)
      select(this.rows[this.rows.indexOf(state.selected) + step] ?? state.selected);
    else if (event.key === 'ArrowLeft' || event.key === 'ArrowRight')
      this.setCollapsed(state.selected, event.key === 'ArrowLeft');
    else
      return;
    event.preventDefault();
  }
}

function startTree() {
  const tree = new Tree();
  follow(['search'], () => tree.search());
  follow(['target', 'selected'], () => tree.draw());
}
