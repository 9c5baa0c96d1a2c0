/** Takes the files that are dropped anywhere on the page, which the browser would otherwise open in its place. */
export function onDrop(take: (files: File[]) => void, { invites = true } = {}): void {
  const highlight = (on: boolean): boolean => document.body.classList.toggle('dropping', on);
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    highlight(invites);
  });
  addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? highlight(false));
  addEventListener('drop', (event) => {
    highlight(false);
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}
