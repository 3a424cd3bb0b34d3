// Dragging a row of the tree onto another makes it a child, and onto its upper edge a sibling.

const EDGE = 7;

/**
 * @param {HTMLElement} tree
 * @param {(target: Element) => string | undefined} idAt
 * @param {(move: {entity: string, parent?: string, before?: string}) => void} onMove
 */
export function listenForMoves(tree, idAt, onMove) {
  /** @type {string | undefined} */
  let entity;
  const unmark = () => tree.querySelector('[data-drop]')?.removeAttribute('data-drop');
  const aim = (/** @type {DragEvent} */ event) => {
    unmark();
    const row = /** @type {Element} */ (event.target).closest('.row');
    const id = row && idAt(row);
    if (!entity || !row || !id || id === entity) return null;
    event.preventDefault();
    const role = event.clientY - row.getBoundingClientRect().top < EDGE ? 'before' : 'parent';
    row.setAttribute('data-drop', role);
    return {entity, [role]: id};
  };
  tree.addEventListener('dragstart', event => {
    entity = idAt(/** @type {Element} */ (event.target));
  });
  tree.addEventListener('dragover', aim);
  tree.addEventListener('drop', event => {
    const move = aim(event);
    if (move) onMove(move);
  });
  tree.addEventListener('dragend', () => {
    entity = undefined;
    unmark();
  });
}
