// The searchable call tree. Only the rows in view exist as elements, so its size does not matter.

class Tree {
  static rowHeight = 24;

  constructor() {
    this.box = byId('tree');
    this.collapsed = new Set(paths.length > 200 ? paths.filter(path => path.depth >= 3) : []);
    this.matches = null;
    this.revealed = null;
    byId('search').oninput = event => this.search(event.target.value.trim().toLowerCase());
    this.box.onscroll = () => this.drawRows();
    this.box.onkeydown = event => this.press(event);
    new ResizeObserver(() => this.drawRows()).observe(this.box);
  }

  /** A query with an arrow is matched against whole call paths, any other against their ends. */
  search(query) {
    const textOf = path => `${query.includes('->') ? path.name : path.suffix}\n${path.location}`;
    this.matches = query === ''
      ? null
      : new Set(paths.filter(path => textOf(path).toLowerCase().includes(query)));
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
      this.matches ? `${this.matches.size.toLocaleString('en')} found` : 'inclusive, at the target';
    byId('tree-rows').style.height = `${this.rows.length * Tree.rowHeight}px`;
    if (isNewSelection) this.scrollTo(this.rows.indexOf(state.selected));
    this.drawRows();
  }

  scrollTo(row) {
    const top = row * Tree.rowHeight;
    if (row >= 0)
      this.box.scrollTop =
        Math.min(top, Math.max(this.box.scrollTop, top + Tree.rowHeight - this.box.clientHeight));
  }

  drawRows() {
    const first = Math.floor(this.box.scrollTop / Tree.rowHeight);
    const count = Math.ceil(this.box.clientHeight / Tree.rowHeight) + 1;
    byId('tree-rows')
      .replaceChildren(
        ...this.rows.slice(first, first + count).map((path, i) => this.row(path, first + i)));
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
    const {inclusive, total} = state.then;
    const row = element(
      'div', {className: 'node', title: path.name, onclick: () => select(path)}, twist,
      element('span', {className: 'name'}, path.label), diagnosticFlag(path),
      element(
        'span', {className: 'share quiet number'},
        percentText(path === program ? 1 : inclusive[path.index] / total)));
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
  follow(() => tree.draw());
}
