// The page is built from nodes and never from markup, so users' text stays text.

export type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Pick<HTMLElement, 'className' | 'title' | 'onclick'>> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, children);
  return made;
}

export function fill(parent: HTMLElement, children: readonly Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** A table of the facts that are known. */
export function factList(facts: Record<string, Child>): HTMLElement {
  const rows = Object.entries(facts).filter(([, value]) => value);
  return element(
    'dl',
    { className: 'facts' },
    ...rows.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]),
  );
}

/** A row of buttons of which one is pressed. */
export class Switch<Value extends string> {
  private readonly buttons: HTMLButtonElement[];

  constructor(
    readonly group: HTMLElement,
    onPress: () => void,
  ) {
    this.buttons = [...group.querySelectorAll('button')];
    for (const button of this.buttons) {
      button.onclick = () => {
        this.value = button.value as Value;
        onPress();
      };
    }
  }

  get value(): Value {
    return this.buttons.find((button) => button.getAttribute('aria-pressed') === 'true')?.value as Value;
  }

  set value(value: Value) {
    for (const button of this.buttons) button.setAttribute('aria-pressed', String(button.value === value));
  }
}

/** Shows a dialog, and tells whether it was confirmed. */
export function confirmed(dialog: HTMLDialogElement): Promise<boolean> {
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === 'yes')));
}
