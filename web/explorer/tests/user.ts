// Uses the page as a person would, and reads back what it shows. Loading it is slow, so most tests share one.
import { readFile } from 'node:fs/promises';
import { type Browser, type Download, expect, type Locator, type Page, test as base } from '@playwright/test';
import type { Vec3 } from 'byway';
import type { Scene } from '../src/scene/scene';
import { type Files, yardWith } from './files';
import { serve } from './server';

export class User {
  /** Exceptions, refusals of the page's content policy, and requests for anything but the page. */
  readonly troubles: string[] = [];

  private constructor(readonly page: Page) {}

  static async visit(browser: Browser, url: string): Promise<User> {
    const user = new User(await browser.newPage({ viewport: { width: 1400, height: 640 }, deviceScaleFactor: 0.5 }));
    const isOwn = (address: string) =>
      /^(blob|data):/.test(address) ||
      (address.startsWith(url) && /^(\?|$|assets\/|icon|recording)/.test(address.slice(url.length)));
    user.page.on('pageerror', (error) => user.troubles.push(error.message));
    user.page.on('console', (message) => message.type() === 'error' && user.troubles.push(message.text()));
    user.page.on('request', (request) => isOwn(request.url()) || user.troubles.push(request.url()));
    await user.page.goto(url);
    await expect(user.fact('Mesh', 'File')).not.toHaveText('plane.byway');
    return user;
  }

  /** Waits until the page shows what has been done. */
  async settle(): Promise<void> {
    await this.page.evaluate(async () => {
      while (explorer.app.isDirty) await new Promise(requestAnimationFrame);
    });
  }

  async press(name: string): Promise<void> {
    await this.page.getByRole('button', { name, exact: true }).dispatchEvent('click');
    await this.settle();
  }

  async set(label: string, value: string | number | boolean): Promise<void> {
    const input = this.page.getByLabel(label, { exact: true });
    await input.evaluate((element) => element.closest('details')?.toggleAttribute('open', true));
    if (typeof value === 'boolean') await input.setChecked(value, { force: true });
    else if (await input.evaluate((element) => element instanceof HTMLSelectElement))
      await input.selectOption(String(value));
    else await input.fill(String(value));
    await input.blur();
    await this.settle();
  }

  async drop(files: Files): Promise<void> {
    const contents = Object.entries(files).map(([name, content]) => ({ name, bytes: [...Buffer.from(content)] }));
    await this.page.evaluate((contents) => {
      const dataTransfer = new DataTransfer();
      for (const { name, bytes } of contents) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, contents);
  }

  /** Drops files that must load. */
  async open(files: Files): Promise<void> {
    const before = await this.page.evaluate(() => {
      explorer.app.tell(undefined);
      return explorer.app.visit;
    });
    await this.drop(files);
    await this.page.waitForFunction((before) => explorer.app.visit > before || explorer.app.message?.isError, before);
    expect(await this.page.evaluate(() => explorer.app.message?.isError && explorer.app.message.text)).toBeFalsy();
    await this.settle();
  }

  /** The yard, paused and seen from the top. */
  async openYard(scene: Scene = {}): Promise<void> {
    await this.page.evaluate(() => {
      explorer.app.isPaused = true;
      explorer.stage.setTop(true);
    });
    await this.open(yardWith(scene));
  }

  /** Saves time: the same steps as Play takes, without drawing each. */
  async skip(steps: number): Promise<void> {
    await this.page.evaluate((steps) => {
      for (let i = 0; i < steps; i++) explorer.app.subject.step();
      explorer.app.changed();
    }, steps);
    await this.settle();
  }

  pixelOf(point: Vec3): Promise<[number, number]> {
    return this.page.evaluate((point) => explorer.stage.pixelOf(point), point);
  }

  async hover(x: number, z: number, y = 0): Promise<void> {
    await this.page.mouse.move(...(await this.pixelOf([x, y, z])));
    await this.settle();
  }

  async click(x: number, z: number, button: 'left' | 'right' | 'middle' = 'left'): Promise<void> {
    await this.page.mouse.click(...(await this.pixelOf([x, 0, z])), { button });
    await this.settle();
  }

  async drag(x0: number, z0: number, x1: number, z1: number): Promise<void> {
    const [from, to] = [await this.pixelOf([x0, 0, z0]), await this.pixelOf([x1, 0, z1])];
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 3 });
    await this.page.mouse.up();
    await this.settle();
  }

  async withShift(action: () => Promise<void>): Promise<void> {
    await this.page.keyboard.down('Shift');
    await action();
    await this.page.keyboard.up('Shift');
  }

  get alert(): Locator {
    return this.page.getByRole('alert');
  }

  fact(table: string, name: string): Locator {
    return this.page.locator(`dl[aria-label="${table}"] dt:text-is("${name}") + dd`);
  }

  /** A fact is a number or a point, which is as near to this as a pixel allows. */
  async sees(table: string, name: string, ...wanted: number[]): Promise<void> {
    const read = async () => ((await this.fact(table, name).textContent()) ?? '').split(',').map(parseFloat);
    await expect.poll(read).toEqual(wanted.map((value) => expect.closeTo(value, 0.7)));
  }

  positions(): Promise<Vec3[]> {
    return this.page.evaluate(() => explorer.app.subject.bodies().map(({ position }) => position));
  }

  /** The lowest and the highest corner of the box round a layer's lines. */
  boxOf(layer: keyof typeof explorer.picture.sheets): Promise<number[][]> {
    return this.page.evaluate((layer) => {
      const { geometry, position } = explorer.picture.sheets[layer].object;
      geometry.computeBoundingBox();
      const box = geometry.boundingBox?.clone().translate(position);
      return box ? [box.min.toArray(), box.max.toArray()] : [];
    }, layer);
  }

  async save(button: string, count = 1): Promise<Record<string, Buffer>> {
    const downloads: Download[] = [];
    const note = (download: Download) => downloads.push(download);
    this.page.on('download', note);
    await this.page.getByRole('button', { name: button, exact: true }).click();
    await expect.poll(() => downloads.length).toBe(count);
    this.page.off('download', note);
    const read = async (file: Download) => [file.suggestedFilename(), await readFile(await file.path())] as const;
    return Object.fromEntries(await Promise.all(downloads.map(read)));
  }

  /** The length of the path that the path tool shows. */
  async measures(from: [number, number], to: [number, number], length: number): Promise<void> {
    await this.press('Path');
    await this.click(...from);
    await this.hover(...to);
    await this.sees('Result', 'Length', length);
  }
}

export const test = base.extend<{ user: User }, { url: string; regular: User }>({
  url: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await serve();
      await use(server.url);
      server.stop();
    },
    { scope: 'worker' },
  ],
  regular: [async ({ browser, url }, use) => use(await User.visit(browser, url)), { scope: 'worker' }],
  /** On the shared page, with an empty yard. A test puts back the settings that it changes. */
  user: async ({ regular }, use) => {
    await regular.openYard();
    await use(regular);
    expect(regular.troubles.splice(0)).toEqual([]);
  },
});
